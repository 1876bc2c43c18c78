//! What a call knows for certain about an argument that is, or holds, a function.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Flow, Graph, Op, Value};
use crate::model::{BasicType, ClassId, Constant, FieldId, Flags, ObjectId};
use crate::opt::facts::Fact;
use crate::opt::knowledge::Knowledge;

/// This bounds the number of twins, even where a recursion wraps its function again and again.
const MOST_DEPTH: u32 = 5;
/// A constructor, the function's method, and bridges to it.
const MOST_METHODS: usize = 4;

/// An object of exactly this class, and those of its settled fields that lead to functions.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Mold {
    pub class: ClassId,
    pub fields: Vec<(FieldId, Mold)>,
}

impl Mold {
    /// Whether it says more than what holds anyway.
    pub fn adds_to(&self, known: &Knowledge, general: Fact) -> bool {
        general.exact_class().is_none()
            || self.fields.iter().any(|(field, inner)| inner.adds_to(known, known.types.field(*field)))
    }

    fn field(&self, field: FieldId) -> Option<&Mold> {
        self.fields.iter().find(|entry| entry.0 == field).map(|entry| &entry.1)
    }
}

/// An operation, with its block.
type Site = (Block, Value);

pub struct Molder<'a> {
    known: &'a Knowledge<'a>,
    graph: &'a Graph,
    flow: &'a Flow,
    assumed: &'a [(usize, Mold)],
    /// The one store to each field of a new object, or `None` if there are several.
    stores: FxHashMap<(Value, FieldId), Option<Site>>,
}

impl<'a> Molder<'a> {
    pub fn new(known: &'a Knowledge, graph: &'a Graph, flow: &'a Flow, assumed: &'a [(usize, Mold)]) -> Molder<'a> {
        let mut stores = FxHashMap::default();
        for &block in &flow.order {
            for (value, node) in graph.nodes(&[block]) {
                if let Op::StoreField(field) = node.op
                    && matches!(graph.values[node.arguments[0]].op, Op::New(_))
                {
                    stores
                        .entry((node.arguments[0], field))
                        .and_modify(|it| *it = None)
                        .or_insert(Some((block, value)));
                }
            }
        }
        Molder { known, graph, flow, assumed, stores }
    }

    pub fn mold(&self, argument: Value, block: Block, call: Value) -> Option<Mold> {
        self.of_value(argument, (block, call), MOST_DEPTH)
    }

    fn of_value(&self, value: Value, call: Site, depth: u32) -> Option<Mold> {
        match self.graph.values[value].op {
            Op::Const(Constant::Object(object)) => self.of_constant(object, depth),
            Op::New(class) => self.assemble(class, depth, |field| {
                let store = (*self.stores.get(&(value, field))?).filter(|&store| self.precedes(store, call))?;
                self.of_value(self.graph.values[store.1].arguments[1], call, depth - 1)
            }),
            _ => self.trimmed(self.of_assumed(value)?, depth),
        }
    }

    fn of_constant(&self, object: ObjectId, depth: u32) -> Option<Mold> {
        self.assemble(self.known.heap.class_of(object), depth, |field| {
            let Constant::Object(held) = self.known.constant_field(Some(object), field)? else { return None };
            self.of_constant(held, depth - 1)
        })
    }

    fn of_assumed(&self, value: Value) -> Option<&Mold> {
        let node = &self.graph.values[value];
        match node.op {
            Op::LoadField(field) => self.of_assumed(node.arguments[0])?.field(field),
            _ => self.assumed.iter().find(|entry| self.graph.arguments()[entry.0] == value).map(|entry| &entry.1),
        }
    }

    fn trimmed(&self, mold: &Mold, depth: u32) -> Option<Mold> {
        self.assemble(mold.class, depth, |field| self.trimmed(mold.field(field)?, depth - 1))
    }

    fn assemble(&self, class: ClassId, depth: u32, held: impl Fn(FieldId) -> Option<Mold>) -> Option<Mold> {
        let (known, program) = (self.known, self.known.program);
        let is_followed = |&field: &FieldId| {
            depth > 1
                && class != program.known.class
                && program.field(field).ty == BasicType::Ref
                && known.is_settled(field)
                && known.world.read_fields.contains(field)
        };
        let fields: Vec<_> =
            program.instance_fields(class).filter(is_followed).filter_map(|it| Some((it, held(it)?))).collect();
        let data = program.class(class);
        let is_function = data.flags.contains(Flags::HIDDEN)
            || !data.is_platform() && !data.interfaces.is_empty() && data.methods.len() <= MOST_METHODS;
        (is_function || !fields.is_empty()).then_some(Mold { class, fields })
    }

    fn precedes(&self, first: Site, second: Site) -> bool {
        let position = |site: Site| self.graph.blocks[site.0].operations.iter().position(|&value| value == site.1);
        if first.0 == second.0 { position(first) < position(second) } else { self.flow.dominates(first.0, second.0) }
    }
}
