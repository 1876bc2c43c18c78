//! Carries virtual objects through merges and round loops, where their parts become parameters.
//!
//! A *column* is what each arriving path has in one place: an argument, a live value, or a part of such an object.
//! Different objects in a column become one only if nothing else refers to them, so no identity is lost.

use smallvec::SmallVec;

use super::Walk;
use super::objects::{Mobility, Object, Objects, Path, Virtual};
use crate::ir::{Block, Edge, Op, Terminator, Value, Values};
use crate::model::{Constant, Kind};

/// An edge whose arguments are not final yet.
pub struct Arrival {
    pub from: Block,
    /// Among the edges of that block.
    pub index: usize,
    pub arguments: Values,
    pub path: Path,
}

/// The virtual objects that a loop starts with, and that each back edge must have too.
#[derive(Default)]
pub struct Header {
    objects: Objects,
    /// Their names, in the order of their parameters. With an index, the object stands for that argument.
    members: Vec<(Value, Option<usize>)>,
}

struct Merge {
    block: Block,
    arrivals: Vec<Arrival>,
    /// For each arrival, every reference to an object.
    references: Vec<Vec<Value>>,
    visited: Vec<Value>,
    objects: Objects,
}

fn is_uniform(column: &[Value]) -> bool {
    column.iter().all(|&value| value == column[0])
}

fn is_unshared(references: &[Value], name: Value) -> bool {
    references.iter().filter(|&&other| other == name).count() == 1
}

impl Merge {
    fn arguments(&self, index: usize) -> Values {
        self.arrivals.iter().map(|arrival| arrival.arguments[index]).collect()
    }

    fn virtuals<'a>(&'a self, column: &'a [Value]) -> impl Iterator<Item = Option<&'a Virtual>> {
        self.arrivals.iter().zip(column).map(|(arrival, &name)| arrival.path.objects.get_virtual(name))
    }

    /// The columns of the parts of a column of virtual objects.
    fn parts(&self, column: &[Value]) -> Vec<Values> {
        let objects: SmallVec<&Virtual, 4> = self.virtuals(column).flatten().collect();
        (0..objects[0].parts.len()).map(|index| objects.iter().map(|object| object.parts[index]).collect()).collect()
    }
}

impl Walk<'_> {
    /// Finishes the edges that lead forwards to the block, and gives the objects at its start.
    pub(super) fn enter(&mut self, block: Block, mut arrivals: Vec<Arrival>) -> Objects {
        if arrivals.iter().all(|arrival| arrival.path.objects.0.is_empty()) {
            return Objects::default();
        } else if !self.outline.flow.is_header(block) {
            return self.merge(block, arrivals);
        } else if arrivals.len() == 1 {
            return self.open_loop(block, arrivals.remove(0));
        }
        for arrival in &arrivals {
            self.references(block, arrival).into_iter().for_each(|name| self.refuse(name));
        }
        Objects::default()
    }

    fn live_values(&self, block: Block) -> impl Iterator<Item = Value> {
        self.live[block].iter().map(|&value| self.resolve(value))
    }

    fn references(&self, block: Block, arrival: &Arrival) -> Vec<Value> {
        arrival.path.objects.references(self.live_values(block).chain(arrival.arguments.iter().copied()))
    }

    fn merge(&mut self, block: Block, arrivals: Vec<Arrival>) -> Objects {
        let parameters = &self.source.blocks[block].parameters;
        let names = self.live_values(block).filter(|&value| self.origins[value].is_some());
        let live: Vec<Values> = names.map(|name| smallvec::from_elem(name, arrivals.len())).collect();
        let mut merge =
            Merge { block, arrivals, references: Vec::new(), visited: Vec::new(), objects: Objects::default() };
        let written = |merge: &Merge| merge.arrivals.iter().map(|it| it.path.operations.len()).sum::<usize>();
        // Allocating one object on one path may force others, which were looked at before.
        loop {
            let before = written(&merge);
            merge.references = merge.arrivals.iter().map(|arrival| self.references(block, arrival)).collect();
            merge.visited.clear();
            live.iter().for_each(|column| self.reconcile(&mut merge, column));
            for index in 0..parameters.len() {
                let column = merge.arguments(index);
                self.reconcile(&mut merge, &column);
            }
            if written(&merge) == before {
                break;
            }
        }
        for column in &live {
            self.unite(&mut merge, column);
        }
        for (index, &parameter) in parameters.iter().enumerate() {
            let mut column = merge.arguments(index);
            if self.stays_virtual(&merge, &column) {
                self.aliases[parameter] = Some(self.unite(&mut merge, &column));
                column.fill(self.constant(Constant::Null));
            }
            let column = self.materialize_all(&mut merge, &column);
            merge.arrivals.iter_mut().zip(column).for_each(|(arrival, value)| arrival.arguments[index] = value);
        }
        merge.arrivals.into_iter().for_each(|arrival| self.finish_edge(block, arrival));
        merge.objects
    }

    fn stays_virtual(&self, merge: &Merge, column: &[Value]) -> bool {
        let Some(first) = merge.arrivals[0].path.objects.get_virtual(column[0]) else { return false };
        let is_alike = |(&name, references): (&Value, &Vec<Value>)| {
            first.locks == 0 && self.shape(name) == self.shape(column[0]) && is_unshared(references, name)
        };
        // A part may be the object itself, but then on every path.
        let agrees = |parts: &Values| **parts == *column || parts.iter().zip(column).all(|(part, name)| part != name);
        merge.virtuals(column).all(|object| object.is_some_and(|object| object.locks == first.locks))
            && (is_uniform(column)
                || column.iter().zip(&merge.references).all(is_alike) && merge.parts(column).iter().all(agrees))
    }

    /// Allocates the objects in the column, and in those of its parts, that cannot stay virtual.
    fn reconcile(&mut self, merge: &mut Merge, column: &[Value]) {
        if !self.stays_virtual(merge, column) {
            self.materialize_all(merge, column);
        } else if !is_uniform(column) || !merge.visited.contains(&column[0]) {
            merge.visited.push(column[0]);
            merge
                .parts(column)
                .iter()
                .filter(|parts| ***parts != *column)
                .for_each(|parts| self.reconcile(merge, parts));
        }
    }

    fn materialize_all(&mut self, merge: &mut Merge, column: &[Value]) -> Values {
        let paths = merge.arrivals.iter_mut().map(|arrival| &mut arrival.path);
        paths.zip(column).map(|(path, &value)| self.materialize(path, value, Mobility::Anywhere)).collect()
    }

    /// The value or name that stands for a reconciled column after the merge.
    fn unite(&mut self, merge: &mut Merge, column: &[Value]) -> Value {
        let is_named = is_uniform(column) && self.origins[column[0]].is_some();
        if is_named && merge.objects.get(column[0]).is_some() {
            return column[0];
        }
        if self.stays_virtual(merge, column) {
            let name = if is_named { column[0] } else { self.name_like(column[0]) };
            let states = merge.virtuals(column).flatten().map(|object| (object.mobility, object.locks));
            let (mobility, locks) = states.max().expect("a path arrives");
            // Its parts may lead back to it.
            merge.objects.set(name, Object::Real(name));
            let parts = merge
                .parts(column)
                .iter()
                .map(|parts| if **parts == *column { name } else { self.unite(merge, parts) })
                .collect();
            merge.objects.set(name, Object::Virtual(Virtual { parts, locks, mobility }));
            return name;
        }
        let values = self.materialize_all(merge, column);
        let mut united = values[0];
        if !is_uniform(&values) {
            united = self.graph.add_parameter(merge.block, self.graph.values[united].kind);
            merge.arrivals.iter_mut().zip(values).for_each(|(arrival, value)| arrival.arguments.push(value));
        }
        if is_named {
            merge.objects.set(column[0], Object::Real(united));
        }
        if is_named { column[0] } else { united }
    }

    fn name_like(&mut self, model: Value) -> Value {
        let name = self.graph.add_value(Op::Parameter, Kind::Ref);
        self.origins[name] = self.origins[model];
        name
    }

    /// Bets that every virtual object stays so, and that those which others hold stay in their places.
    fn open_loop(&mut self, block: Block, mut arrival: Arrival) -> Objects {
        let (references, mut header) = (self.references(block, &arrival), Header::default());
        for (index, &parameter) in self.source.blocks[block].parameters.iter().enumerate() {
            let argument = arrival.arguments[index];
            let object = arrival.path.objects.get_virtual(argument).filter(|object| !object.parts.contains(&argument));
            match object.filter(|object| object.locks == 0 && is_unshared(&references, argument)).cloned() {
                Some(mut object) => {
                    let path = &mut arrival.path;
                    object.parts.iter_mut().for_each(|part| *part = self.materialize(path, *part, Mobility::Anywhere));
                    let name = self.name_like(argument);
                    self.aliases[parameter] = Some(name);
                    header.objects.set(name, Object::Virtual(object));
                    header.members.push((name, Some(index)));
                    arrival.arguments[index] = self.constant(Constant::Null);
                }
                None => arrival.arguments[index] = self.materialize(&mut arrival.path, argument, Mobility::Anywhere),
            }
        }
        for name in arrival.path.objects.references(self.live_values(block)) {
            if let (None, Some(object)) = (header.objects.get(name), arrival.path.objects.get(name)) {
                header.members.extend(matches!(object, Object::Virtual(_)).then_some((name, None)));
                header.objects.set(name, object.clone());
            }
        }
        for &(name, _) in &header.members {
            let mut object = header.objects.get_virtual(name).expect("members are virtual").clone();
            for part in object.parts.iter_mut().filter(|part| header.objects.get_virtual(**part).is_none()) {
                arrival.arguments.push(self.materialize(&mut arrival.path, *part, Mobility::Anywhere));
                *part = self.graph.add_parameter(block, self.graph.values[*part].kind);
            }
            header.objects.set(name, Object::Virtual(object));
        }
        header.objects.restrict(Mobility::Late);
        self.finish_edge(block, arrival);
        self.headers.entry(block).insert_entry(header).get().objects.clone()
    }

    /// Finishes a back edge, and refuses the objects on which the header's bet is lost.
    pub(super) fn close_loop(&mut self, block: Block, mut arrival: Arrival) {
        let header = self.headers.remove(&block).unwrap_or_default();
        let (passed, references) = (arrival.arguments.clone(), self.references(block, &arrival));
        for (index, argument) in arrival.arguments.iter_mut().enumerate() {
            *argument = match header.members.iter().any(|member| member.1 == Some(index)) {
                true => self.constant(Constant::Null),
                false => self.materialize(&mut arrival.path, *argument, Mobility::Anywhere),
            };
        }
        let current = |(name, index): (Value, Option<usize>)| index.map_or(name, |index| passed[index]);
        for &member in &header.members {
            let expected = header.objects.get_virtual(member.0).expect("members are virtual");
            let fits = |object: &&Virtual| {
                (object.locks, self.shape(current(member))) == (expected.locks, self.shape(member.0))
                    && object.mobility <= expected.mobility
                    && (member.1.is_none() || is_unshared(&references, current(member)))
            };
            let Some(object) = arrival.path.objects.get_virtual(current(member)).filter(fits).cloned() else {
                self.refuse(member.0);
                continue;
            };
            for (&before, &part) in expected.parts.iter().zip(&object.parts) {
                if header.objects.get_virtual(before).is_none() {
                    arrival.arguments.push(self.materialize(&mut arrival.path, part, Mobility::Anywhere));
                } else if part != before {
                    self.refuse(before);
                }
            }
        }
        // One member may have become real as a part of another.
        for &member in header.members.iter().filter(|&&it| arrival.path.objects.get_virtual(current(it)).is_none()) {
            self.refuse(member.0);
        }
        self.headers.insert(block, header);
        self.finish_edge(block, arrival);
    }

    /// Gives the edge its arguments, and a block of its own if it has to allocate.
    fn finish_edge(&mut self, target: Block, arrival: Arrival) {
        let mut edge = Edge { target, arguments: arrival.arguments };
        let from = &mut self.graph.blocks[arrival.from];
        if matches!(from.terminator, Terminator::Goto(_)) {
            from.operations.extend(arrival.path.operations);
        } else if !arrival.path.operations.is_empty() {
            let between = self.graph.add_block();
            self.graph.blocks[between].weight = self.source.blocks[target].weight;
            self.graph.blocks[between].operations = arrival.path.operations;
            self.graph.blocks[between].terminator = Terminator::Goto(std::mem::replace(&mut edge, Edge::to(between)));
        }
        let mut edges = self.graph.blocks[arrival.from].terminator.edges_mut();
        *edges.nth(arrival.index).expect("the edge is still there") = edge;
    }
}
