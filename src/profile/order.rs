//! Orders the world's methods and objects by their first use, so that start-up touches few pages of either.
//!
//! The layout and the code follow the world's order. What has no place in the profile stays as it was, behind the rest.

use rustc_hash::FxHashMap;

use crate::analysis::{Set, World};
use crate::ir::{Flow, Graph};
use crate::model::{BasicType, Constant, MethodId, ObjectId, Program};
use crate::snapshot::Heap;

/// Code that names an object is taken to use those within this many references of it, and this many of each array's.
const REACH: u32 = 3;
const MOST_ELEMENTS: usize = 32;

/// `place` orders the methods that ran.
pub fn by_first_use(
    place: impl Fn(MethodId) -> Option<(bool, u32)>,
    program: &Program,
    heap: &Heap,
    world: &mut World,
) {
    world.methods.sort_by_cached_key(|&method, _| place(method).unwrap_or((true, u32::MAX)));
    let mirrors = world.objects.iter().filter_map(|&object| Some((heap.mirrored_class(object)?, object)));
    let mirrors: FxHashMap<_, _> = mirrors.collect();
    let mut used = Used { program, heap, world, objects: Set::default() };
    for graph in world.methods.values().filter(|graph| !world.cold_methods.contains(graph.method)) {
        for block in blocks_that_ran(graph) {
            graph.uses(block).filter_map(|value| graph.object(value)).for_each(|object| used.add(object, REACH));
            for field in graph.nodes(&[block]).filter_map(|(_, node)| node.op.field()).map(|it| program.field(it)) {
                if let Some(&mirror) = mirrors.get(&field.holder).filter(|_| field.is_static()) {
                    used.add(mirror, 0);
                    let held = (field.ty == BasicType::Ref).then(|| heap.reference(mirror, field.offset));
                    held.flatten().into_iter().for_each(|object| used.add(object, REACH));
                }
            }
        }
    }
    let mut objects = used.objects;
    objects.extend(&world.objects);
    world.objects = objects;
}

fn blocks_that_ran(graph: &Graph) -> Vec<crate::ir::Block> {
    let flow = Flow::of(graph);
    let frequency = crate::ir::frequencies(graph, &flow, |side| graph.blocks[side].weight, |_, _| 1.0);
    flow.order.into_iter().filter(|&block| frequency[block] > 0.0).collect()
}

struct Used<'a> {
    program: &'a Program,
    heap: &'a Heap,
    world: &'a World,
    objects: Set<ObjectId>,
}

impl Used<'_> {
    fn add(&mut self, object: ObjectId, reach: u32) {
        if !self.world.objects.contains(&object) || !self.objects.insert(object) || reach == 0 {
            return;
        }
        let (program, heap) = (self.program, self.heap);
        let values: Vec<Constant> = match heap.array_length(object) {
            Some(_) => heap.elements(object).take(MOST_ELEMENTS).collect(),
            None => {
                let fields = program.instance_fields(heap.class_of(object)).map(|field| program.field(field));
                fields.map(|field| heap.read(object, field.offset, field.ty)).collect()
            }
        };
        for value in values {
            if let Constant::Object(held) = value {
                self.add(held, reach - 1);
            }
        }
    }
}
