//! Heap dumps: every reachable object, the snapshot's too, with each thread's stack.
//!
//! Ids are addresses. An object's is its own, a class's is its mirror's, a class name's is its Klass's, and another
//! name's is where it lies in the image.

use std::ffi::{CStr, OsStr};
use std::fs::{self, OpenOptions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use javaot_abi::diagnosis::{FieldLayout, field_type};
use javaot_abi::klass::flags;
use javaot_abi::object::{ARRAY_DATA_OFFSET, REFERENCE_SIZE};

use super::hprof::{ID_SIZE, Item, LARGEST_ITEM, Record, Writer};
use super::names::{ClassName, SourceFrame, Text, mirror_field, mirrored, primitive, source_frames};
use super::reachable::{self, Classes, Found, Root};
use super::{field, is_switched_on, landmarks, records};
use crate::crash::print_line;
use crate::klass::Klass;
use crate::natives::clock::nanoseconds;
use crate::object::Object;
use crate::options::OPTIONS;
use crate::threads::{self, StoppedWorld, Thread};
use crate::{lock, stack};

/// The stack trace of everything whose allocation was not watched. Those of threads follow it.
const NO_TRACE: u32 = 1;
/// The id of the empty text.
const NO_NAME: usize = 1;

/// A safepoint. Writes a new file that only its owner may read, and gives its length. A failure leaves no file.
pub fn write(thread: &Thread, path: &[u8]) -> io::Result<usize> {
    let path = Path::new(OsStr::from_bytes(path));
    let file = thread.blocking(|| OpenOptions::new().write(true).create_new(true).mode(0o600).open(path))?;
    let (world, classes) = (threads::stop_the_world(thread), Classes::load());
    let out = Writer::new(file, nanoseconds(libc::CLOCK_REALTIME) as u64 / 1_000_000);
    let mut dump = Dump { out, classes: &classes };
    dump.names();
    dump.stacks(&world);
    // Some analysers read in one pass, and need each class before its instances.
    classes.all().filter(|klass| !klass.is(flags::PRIMITIVE)).for_each(|klass| dump.class(klass));
    reachable::trace(&world, &classes, &mut |found| match found {
        Found::Root(root, object) => dump.root(root, object),
        Found::Object(object) => dump.object(object),
    });
    dump.out.finish().inspect_err(|_| drop(fs::remove_file(path)))
}

/// A safepoint. Does what the options ask for when the heap is first exhausted.
pub fn on_out_of_memory(thread: &Thread, message: &str) {
    /// Other threads that run out wait here, so that they do not end the process under the dump.
    static HAS_HAPPENED: Mutex<bool> = Mutex::new(false);
    let [dumps, exits] = ["HeapDumpOnOutOfMemoryError", "ExitOnOutOfMemoryError"].map(is_switched_on);
    let mut has_happened = thread.blocking(|| lock(&HAS_HAPPENED));
    if std::mem::replace(&mut *has_happened, true) {
        return;
    }
    let say = |line: std::fmt::Arguments| print_line(libc::STDOUT_FILENO, line);
    if dumps {
        let (path, start) = (path_from_options(), Instant::now());
        say(format_args!("java.lang.OutOfMemoryError: {message}\nDumping heap to {} ...", Text(&path)));
        match write(thread, &path).map(|length| (length, start.elapsed().as_millis() as u64)) {
            Ok((length, millis)) => say(format_args!(
                "Heap dump file created [{length} bytes in {}.{:03} secs]",
                millis / 1000,
                millis % 1000
            )),
            Err(error) => say(format_args!("Unable to create {}: {}", Text(&path), describe(&error))),
        }
    }
    if exits {
        say(format_args!("Terminating due to java.lang.OutOfMemoryError: {message}"));
        std::process::exit(3);
    }
}

pub fn error_number(error: &io::Error) -> i32 {
    error.raw_os_error().unwrap_or(libc::EINVAL)
}

pub(super) fn describe(error: &io::Error) -> Text<'static> {
    // SAFETY: the description of a known error is a constant C string.
    Text(unsafe { CStr::from_ptr(libc::strerror(error_number(error))) }.to_bytes())
}

/// `-XX:HeapDumpPath` names a file or a folder, and `%p` in it stands for the process's id.
fn path_from_options() -> Vec<u8> {
    let mut given = OPTIONS.words.iter().filter_map(|word| word.strip_prefix(b"-XX:HeapDumpPath="));
    let (mut rest, mut path) = (given.next_back().unwrap_or_default(), Vec::new());
    let id = std::process::id().to_string();
    while !rest.is_empty() {
        let (piece, length) = if rest.starts_with(b"%p") { (id.as_bytes(), 2) } else { (&rest[..1], 1) };
        path.extend_from_slice(piece);
        rest = &rest[length..];
    }
    if path.is_empty() || Path::new(OsStr::from_bytes(&path)).is_dir() {
        let separator = if path.last().is_some_and(|&last| last != b'/') { "/" } else { "" };
        path.extend_from_slice(format!("{separator}java_pid{id}.hprof").as_bytes());
    }
    path
}

struct Dump<'a> {
    out: Writer,
    classes: &'a Classes,
}

fn id(object: Option<Object>) -> usize {
    object.map_or(0, Object::address)
}

fn name_id(field: &FieldLayout) -> usize {
    (landmarks().field_names.start + field.name) as usize
}

fn value_size(ty: u8) -> usize {
    match ty {
        field_type::REFERENCE => ID_SIZE,
        field_type::LONG | field_type::DOUBLE => 8,
        field_type::INT | field_type::FLOAT => 4,
        field_type::CHAR | field_type::SHORT => 2,
        _ => 1,
    }
}

fn field_name(field: &FieldLayout) -> &'static [u8] {
    // SAFETY: a field's name is a text.
    unsafe { crate::image::text(name_id(field) as u32) }.unwrap_or_default()
}

impl<'a> Dump<'a> {
    fn text(&mut self, id: usize, text: &[u8]) {
        self.out.record(Record::Text).id(id).bytes(text);
    }

    fn names(&mut self) {
        self.text(NO_NAME, b"");
        // SAFETY: the landmarks give the table's bounds.
        let mut texts: &[u8] = unsafe { records(landmarks().field_names) };
        while let Some((&length, rest)) = texts.split_first_chunk() {
            let (name, rest) = rest.split_at(u16::from_le_bytes(length).into());
            self.text(texts.as_ptr().addr(), name);
            texts = rest;
        }
        for field in self.mirror_references() {
            self.text(name_id(field) + 1, &[b"<", field_name(field), b">"].concat());
        }
        for klass in self.classes.all().filter(|klass| !klass.is(flags::PRIMITIVE)) {
            let internal = |byte| match byte {
                b'.' => b'/',
                b'/' => b'+',
                other => other,
            };
            let (serial, name) = (klass.address(), ClassName(klass).to_string());
            self.text(serial as usize, &name.bytes().map(internal).collect::<Vec<_>>());
            self.out.record(Record::LoadClass).word(serial).id(id(klass.mirror())).word(NO_TRACE).id(serial as usize);
        }
    }

    /// The references that every `Class` object has. HPROF has no place for them, so they pose as statics.
    fn mirror_references(&self) -> impl Iterator<Item = &'a FieldLayout> + use<'a> {
        let classes = self.classes;
        let class = classes.all().next().and_then(Klass::mirror).map(Object::klass);
        let fields = class.into_iter().flat_map(move |class| &classes.layout(class).fields);
        fields.filter(|field| field.ty == field_type::REFERENCE)
    }

    fn stacks(&mut self, world: &StoppedWorld) {
        self.out.record(Record::Trace).word(NO_TRACE).word(0).word(0);
        let (mut written, mut frame_id) = (Vec::new(), 1);
        for (number, thread) in (0..).zip(world.threads()) {
            let first = frame_id;
            let frames = stack::frames(thread).flat_map(|frame| source_frames(frame.resumes_at));
            for frame in frames.filter(SourceFrame::is_visible) {
                let file = frame.holder().source_file().unwrap_or_default();
                let texts =
                    [frame.method.name, frame.method.descriptor, file].map(|text| self.once(text, &mut written));
                let line = if frame.is_native() { -3i32 as u32 } else { frame.line };
                self.out.record(Record::Frame).id(frame_id).id(texts[0]).id(texts[1]).id(texts[2]);
                self.out.word(frame.method.holder).word(line);
                frame_id += 1;
            }
            self.out.record(Record::Trace).word(NO_TRACE + 1 + number).word(1 + number).word((frame_id - first) as u32);
            (first..frame_id).for_each(|id| _ = self.out.id(id));
        }
    }

    /// Writes a text of the image unless its id is among the sorted ones that have been written, and gives that id.
    #[inline(never)]
    fn once(&mut self, text: &'static [u8], written: &mut Vec<usize>) -> usize {
        let id = if text.is_empty() { return NO_NAME } else { text.as_ptr().addr() };
        if let Err(place) = written.binary_search(&id) {
            written.insert(place, id);
            self.text(id, text);
        }
        id
    }

    /// In HPROF's order: a class's own, and then those that it inherits.
    fn instance_fields(&self, klass: Klass) -> impl Iterator<Item = &'a FieldLayout> + use<'a> {
        let classes = self.classes;
        std::iter::successors(Some(klass), |klass| klass.superclass())
            .flat_map(move |klass| &classes.layout(klass).fields)
    }

    fn instance_size(&self, klass: Klass) -> u32 {
        self.instance_fields(klass).map(|field| value_size(field.ty) as u32).sum()
    }

    fn class(&mut self, klass: Klass) {
        let (Some(mirror), layout) = (klass.mirror(), self.classes.layout(klass)) else { return };
        let (superclass, loader) = (klass.superclass().and_then(Klass::mirror), landmarks().class_loader);
        let size = self.instance_size(klass);
        self.out.item(Item::Class, 0).id(mirror.address()).word(NO_TRACE).id(id(superclass));
        // After the loader come the signers, the protection domain, two reserved ids, and last an empty constant pool.
        self.out.id(id(mirror_field(klass, loader))).bytes(&[0; 4 * ID_SIZE]).word(size).number(0, 2);

        let posing = self.mirror_references().filter(|field| mirror.slot(field.offset).get().is_some());
        let mut statics: Vec<_> = layout.statics.iter().map(|field| (name_id(field), field)).collect();
        statics.extend(posing.map(|field| (name_id(field) + 1, field)));
        statics.truncate(u16::MAX.into());
        self.out.number(statics.len() as u64, 2);
        for (name, field) in statics {
            self.out.id(name).number(field.ty.into(), 1);
            self.value(mirror, field.offset, field.ty);
        }
        self.out.number(layout.fields.len() as u64, 2);
        layout.fields.iter().for_each(|field| _ = self.out.id(name_id(field)).number(field.ty.into(), 1));
    }

    fn root(&mut self, root: Root, object: Object) {
        let (out, id) = (&mut self.out, object.address());
        match root {
            Root::Class if mirrored(object).is_some_and(|klass| !klass.is(flags::PRIMITIVE)) => {
                out.item(Item::ClassRoot, 0).id(id)
            }
            Root::Class | Root::Other => out.item(Item::UnknownRoot, 0).id(id),
            Root::Thread(number) => {
                out.item(Item::ThreadRoot, 0).id(id).word(1 + number as u32).word(NO_TRACE + 1 + number as u32)
            }
            Root::Frame(number, frame) => {
                out.item(Item::FrameRoot, 0).id(id).word(1 + number as u32).word(frame as u32)
            }
        };
    }

    fn object(&mut self, object: Object) {
        let klass = object.klass();
        if let Some(component) = klass.component() {
            self.array(object, primitive(component).map_or(field_type::REFERENCE, |primitive| primitive.1));
        } else if mirrored(object).is_none_or(|mirrored| mirrored.is(flags::PRIMITIVE)) {
            let size = self.instance_size(klass);
            self.out.item(Item::Instance, 0).id(object.address()).word(NO_TRACE).id(id(klass.mirror())).word(size);
            self.instance_fields(klass).for_each(|field| self.value(object, field.offset, field.ty));
        }
    }

    /// The format cuts off an array of more than 4 GB.
    fn array(&mut self, array: Object, ty: u8) {
        let (size, has_references) = (value_size(ty), ty == field_type::REFERENCE);
        let length = array.length().min(LARGEST_ITEM / size);
        let tag = if has_references { Item::ObjectArray } else { Item::PrimitiveArray };
        self.out.item(tag, length * size).id(array.address()).word(NO_TRACE).word(length as u32);
        let (_, stride) = match has_references {
            true => (self.out.id(id(array.klass().mirror())), REFERENCE_SIZE as usize),
            false => (self.out.number(ty.into(), 1), size),
        };
        if size == 1 {
            // SAFETY: the elements are bytes, and the world is stopped.
            self.out.bytes(unsafe { array.elements() });
        } else {
            (0..length).for_each(|index| self.value(array, ARRAY_DATA_OFFSET + (index * stride) as u32, ty));
        }
    }

    #[inline(never)]
    fn value(&mut self, object: Object, offset: u32, ty: u8) {
        let value = match value_size(ty) {
            _ if ty == field_type::REFERENCE => id(object.slot(offset).get()) as u64,
            8 => field(object, offset),
            4 => field::<u32>(object, offset).into(),
            2 => field::<u16>(object, offset).into(),
            _ => field::<u8>(object, offset).into(),
        };
        self.out.number(value, value_size(ty));
    }
}
