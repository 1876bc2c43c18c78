//! Visits every object that the program can reach, while the world is stopped.
//!
//! It traces from the roots with marks of its own, so it needs nothing from the collector and changes nothing. Unlike
//! the collector it also enters the snapshot, and follows weak references.

use javaot_abi::diagnosis::{ClassLayout, field_type};
use javaot_abi::image::Span;
use javaot_abi::object::ALIGNMENT;

use super::names::{SourceFrame, mirrored, source_frames};
use super::{landmarks, records};
use crate::klass::Klass;
use crate::object::Object;
use crate::threads::{StoppedWorld, Thread};
use crate::{image, made_klasses, stack};

/// How many addresses of objects one block of marks covers.
const MARKS_PER_BLOCK: usize = 1 << 20;

/// Every Klass in order of address, with its fields.
pub struct Classes(Vec<ClassLayout>);

impl Classes {
    pub fn load() -> Classes {
        // SAFETY: the landmarks give the table's bounds.
        let mut layouts = ClassLayout::decode_all(unsafe { records(landmarks().class_layouts) });
        let made = made_klasses::all().into_iter().map(Klass::address);
        layouts.extend(made.map(|klass| ClassLayout { klass, ..ClassLayout::default() }));
        Classes(layouts)
    }

    pub fn all(&self) -> impl Iterator<Item = Klass> {
        // SAFETY: each layout names its Klass.
        self.0.iter().map(|layout| unsafe { Klass::at(layout.klass) })
    }

    pub fn layout(&self, klass: Klass) -> &ClassLayout {
        &self.0[self.0.partition_point(|layout| layout.klass < klass.address())]
    }

    fn size_in_snapshot(&self, object: Object) -> usize {
        mirrored(object).map_or_else(|| object.size(), |klass| self.layout(klass).mirror_size as usize)
    }
}

/// Threads are numbered by their place in [`StoppedWorld::threads`].
#[derive(Clone, Copy)]
pub enum Root {
    Class,
    Thread(usize),
    /// A thread, and an index into the frames that its stack trace shows.
    Frame(usize, usize),
    /// Compiled code or the runtime refers to it, and nothing else does.
    Other,
}

pub enum Found {
    Root(Root, Object),
    /// Each object comes once.
    Object(Object),
}

pub fn trace(world: &StoppedWorld, classes: &Classes, visit: &mut dyn FnMut(Found)) {
    let mut tracer = Tracer { classes, visit, marks: Vec::new(), pending: Vec::new() };
    classes.all().filter_map(Klass::mirror).for_each(|mirror| tracer.root(Root::Class, mirror));
    for (number, thread) in world.threads().iter().enumerate() {
        tracer.thread(number, thread);
    }
    // SAFETY: the landmarks give the table's bounds.
    for run in unsafe { records::<Span>(landmarks().snapshot_runs) } {
        let mut address = run.start as usize;
        while address < run.end as usize {
            // SAFETY: a run is filled with objects.
            let object = unsafe { Object::at(address) };
            tracer.root(Root::Other, object);
            address += classes.size_in_snapshot(object);
        }
    }
}

struct Tracer<'a> {
    classes: &'a Classes,
    visit: &'a mut dyn FnMut(Found),
    /// Blocks are empty until an object in them is seen.
    marks: Vec<Vec<u64>>,
    pending: Vec<Object>,
}

impl Tracer<'_> {
    fn thread(&mut self, number: usize, thread: &Thread) {
        if let Some(object) = thread.java_thread() {
            self.root(Root::Thread(number), object);
            let (tables, mut depth) = (image::code_tables(), 0);
            for frame in stack::frames(thread) {
                frame.site(&tables).for_each_reference(|below| {
                    // SAFETY: the stack map says that the slot holds a reference, and its thread is not running.
                    let slot = unsafe { *((frame.pointer - below) as *const Option<Object>) };
                    slot.into_iter().for_each(|object| self.root(Root::Frame(number, depth), object));
                });
                depth += source_frames(frame.resumes_at).filter(SourceFrame::is_visible).count();
            }
        }
        thread.visit_roots(&mut |object| self.root(Root::Other, *object));
    }

    fn root(&mut self, root: Root, object: Object) {
        if self.mark(object) || !matches!(root, Root::Other) {
            (self.visit)(Found::Root(root, object));
        }
        while let Some(object) = self.pending.pop() {
            (self.visit)(Found::Object(object));
            object.for_each_slot(|slot| self.follow(slot.get()));
            let statics = mirrored(object).map_or(&[][..], |klass| &self.classes.layout(klass).statics);
            for field in statics.iter().filter(|field| field.ty == field_type::REFERENCE) {
                self.follow(object.slot(field.offset).get());
            }
        }
    }

    fn follow(&mut self, object: Option<Object>) {
        object.map(|object| self.mark(object));
    }

    /// Returns whether the object is new, and then it is pending.
    #[inline(never)]
    fn mark(&mut self, object: Object) -> bool {
        let index = object.address() / ALIGNMENT as usize;
        let (block, bit) = (index / MARKS_PER_BLOCK, index % MARKS_PER_BLOCK);
        self.marks.resize(self.marks.len().max(block + 1), Vec::new());
        self.marks[block].resize(MARKS_PER_BLOCK / 64, 0);
        let (word, mask) = (&mut self.marks[block][bit / 64], 1 << (bit % 64));
        let is_new = *word & mask == 0;
        *word |= mask;
        self.pending.extend(is_new.then_some(object));
        is_new
    }
}
