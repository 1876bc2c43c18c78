//! Sees through structures that the method has just made, such as the stages of a stream.
//!
//! A loop that walks a chain of new objects is unrolled, and the fields of new objects stay known where these meet. So
//! the calls on them are resolved, and in the end nothing may need the objects.

use super::Rewriter;
use super::control::Arrival;
use super::memory::{Place, State};
use crate::ir::{Block, Graph, Loop, Op, Value, Values};
use crate::model::FieldId;
use crate::opt::outline::{self, Outline};

pub const MOST_LINKS: usize = 10;
const LARGEST_TURN: u32 = 40;

/// The header's parameters, by index, that it reads a field of.
fn cursors(graph: &Graph, header: Block) -> impl Iterator<Item = usize> {
    let data = &graph.blocks[header];
    let loads =
        data.operations.iter().map(|&value| &graph.values[value]).filter(|it| matches!(it.op, Op::LoadField(_)));
    loads.filter_map(|load| data.parameters.iter().position(|&parameter| parameter == load.arguments[0]))
}

/// The headers of the small loops that start at a new object, and test one of its fields.
pub fn find_walks(graph: &Graph, outline: &Outline) -> Vec<Block> {
    let flow = &outline.flow;
    let is_walk = |found: &&Loop| {
        let outside = flow.predecessors[found.header].iter().filter(|&&from| !flow.contains(found, from));
        let mut entries = outside.flat_map(|&from| graph.blocks[from].terminator.edges());
        let starts_at_new = entries.any(|edge| {
            edge.target == found.header
                && cursors(graph, found.header)
                    .any(|index| matches!(graph.values[edge.arguments[index]].op, Op::New(_)))
        });
        starts_at_new && flow.blocks(found).iter().map(|&it| outline::size_of(graph, it)).sum::<u32>() <= LARGEST_TURN
    };
    let candidates = flow.loops.iter().filter(|found| found.is_innermost && !outline.is_cold(found.header));
    candidates.filter(is_walk).map(|found| found.header).collect()
}

/// A field of the objects that paths pass in one column.
pub struct Content {
    column: usize,
    field: FieldId,
    /// Whether each object holds itself there.
    is_itself: bool,
}

impl State {
    /// Takes the values where the paths have met, which end with those of the contents.
    pub fn receive_contents(&mut self, contents: &[Content], values: &[Value]) {
        for (content, &value) in contents.iter().zip(&values[values.len() - contents.len()..]) {
            let object = values[content.column];
            self.remember(Place::Field(Some(object), content.field), if content.is_itself { object } else { value });
        }
    }
}

impl Rewriter<'_> {
    /// Where different new objects of one class meet, lets each path pass the fields that all know.
    pub(super) fn pass_contents(&self, arrivals: &mut [Arrival]) -> Vec<Content> {
        let mut contents = Vec::new();
        for column in 0..arrivals[0].values.len() {
            let first = arrivals[0].values[column];
            let op @ Op::New(class) = self.node(first).op else { continue };
            let objects = || arrivals.iter().map(|arrival| arrival.values[column]);
            if objects().all(|object| object == first) || objects().any(|object| self.node(object).op != op) {
                continue;
            }
            for field in self.known.program.instance_fields(class) {
                let recall = |it: &Arrival| it.state.recall(Place::Field(Some(it.values[column]), field));
                let Some(values) = arrivals.iter().map(recall).collect::<Option<Values>>() else { continue };
                let is_itself = arrivals.iter().zip(&values).all(|(arrival, &value)| arrival.values[column] == value);
                contents.push(Content { column, field, is_itself });
                arrivals.iter_mut().zip(values).for_each(|(arrival, value)| arrival.values.push(value));
            }
        }
        contents
    }

    /// Whether the turn that gets the values `next` moves on to another object of a known class, without a load.
    pub(super) fn walks_on(&self, graph: &Graph, header: Block, last: &[Value], next: &[Value]) -> bool {
        cursors(graph, header).any(|index| {
            next[index] != last[index]
                && self.fact(next[index]).exact_class().is_some()
                && self.node(next[index]).op.field().is_none()
        })
    }
}
