//! Walks the blocks of a source graph, and writes the branches and merges of the new one.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Rewriter;
use super::calls::Site;
use super::duplication::Duplication;
use super::loops::Induction;
use super::memory::{Place, State};
use super::profiled::Weighed;
use crate::ir::{Block, Edge, Frame, FrameId, Graph, Node, Op, Terminator, Value, Values};
use crate::model::{Constant, Kind};
use crate::opt::facts::{self, Fact};
use crate::opt::outline::Outline;

/// A path that waits in an unfinished block to be joined with others.
pub struct Arrival {
    pub block: Block,
    pub values: Values,
    pub state: State,
}

/// A graph that is being copied: the method's own, or one that is inlined.
pub struct Source<'g> {
    pub graph: &'g Graph,
    pub outline: &'g Outline,
    /// The call that it stands in for.
    pub caller: Option<FrameId>,
    /// The heat of its entry.
    pub heat: f32,
    pub weighed: Option<Weighed>,
    pub inductions: FxHashMap<Value, Induction>,
    pub duplication: Duplication,
    pub arrivals: PrimaryMap<Block, Vec<Arrival>>,
    pub returns: Vec<Arrival>,
    values: SecondaryMap<Value, Option<Value>>,
    frames: SecondaryMap<FrameId, Option<FrameId>>,
}

impl<'g> Source<'g> {
    pub fn new(graph: &'g Graph, outline: &'g Outline) -> Source<'g> {
        Source {
            graph,
            outline,
            caller: None,
            heat: 0.0,
            weighed: None,
            inductions: FxHashMap::default(),
            duplication: Duplication::default(),
            arrivals: graph.blocks.keys().map(|_| Vec::new()).collect(),
            returns: Vec::new(),
            values: SecondaryMap::with_capacity(graph.values.len()),
            frames: SecondaryMap::new(),
        }
    }
}

impl Rewriter<'_> {
    pub(super) fn copy_graph(&mut self, source: &mut Source, arguments: &[Value]) {
        for (index, &argument) in arguments.iter().enumerate() {
            self.learn(argument, self.known.types.argument(source.graph.method, index));
        }
        self.weigh_for_caller(source);
        self.copy_block(source, source.graph.entry, arguments);
        self.copy_blocks(source, 1..source.outline.flow.order.len());
    }

    /// Copies those blocks at these places in the order that any path arrives at.
    pub(super) fn copy_blocks(&mut self, source: &mut Source, mut places: Range<usize>) {
        let flow = &source.outline.flow;
        while let Some(place) = places.next() {
            let block = flow.order[place];
            let values = self.join(std::mem::take(&mut source.arrivals[block]));
            match (flow.loop_of(block).filter(|found| found.header == block), values) {
                (Some(found), Some(values)) => {
                    self.copy_loop(source, found, values);
                    places.start = found.blocks.end;
                }
                (None, Some(values)) => self.copy_block(source, block, &values),
                (_, None) => {}
            }
        }
    }

    /// Copies a block onto the end of the current path, with these values for its parameters.
    pub(super) fn copy_block(&mut self, source: &mut Source, block: Block, values: &[Value]) {
        let data = &source.graph.blocks[block];
        data.parameters.iter().zip(values).for_each(|(&parameter, &value)| self.bind(source, parameter, value));
        self.probe_way(source, data.way);
        let is_try = matches!(data.terminator, Terminator::Try { .. });
        let (uncovered, covered) = data.operations.split_at(data.operations.len() - usize::from(is_try));
        for &value in uncovered {
            self.copy_operation(source, block, value);
            if !self.is_live {
                return;
            }
        }
        match &data.terminator {
            Terminator::Goto(edge) => self.follow(source, edge),
            Terminator::Branch { condition, then, otherwise } => {
                let (condition, from) = (self.value(source, *condition), self.writer.block);
                self.branch(condition, |this, holds| {
                    let edge = if holds { then } else { otherwise };
                    this.weigh_side(from, source.weight(edge.target));
                    this.follow(source, edge);
                });
            }
            Terminator::Switch { key, cases, default } => self.copy_switch(source, *key, cases, default),
            Terminator::Try { normal, exception, handler } => {
                let outer = self.landings.replace(Vec::new());
                let earlier = self.writer.graph.values.len();
                self.copy_operation(source, block, covered[0]);
                // An exit is taken not to fail, except where the bytecode itself catches that.
                let is_exit = |node: &Node| matches!(node.op, Op::MonitorExit(_));
                if is_exit(&source.graph.values[covered[0]])
                    && self.writer.graph.values.values().skip(earlier).any(is_exit)
                {
                    self.catch();
                }
                let landings = std::mem::replace(&mut self.landings, outer).unwrap_or_default();
                if self.is_live {
                    self.follow(source, normal);
                }
                if let Some(caught) = self.join(landings) {
                    self.bind(source, *exception, caught[0]);
                    self.follow(source, handler);
                }
            }
            Terminator::Return(result) => {
                let results: Values = result.iter().map(|&result| self.value(source, result)).collect();
                match source.caller {
                    Some(_) => source.returns.push(self.depart(results)),
                    None => self.end(Terminator::Return(results.first().copied())),
                }
            }
            Terminator::Throw(exception) => {
                let exception = self.value(source, *exception);
                if self.landings.is_some() { self.land(exception) } else { self.end(Terminator::Throw(exception)) }
            }
            Terminator::Unreachable => self.end(Terminator::Unreachable),
        }
    }

    fn copy_operation(&mut self, source: &mut Source, block: Block, value: Value) {
        let node = &source.graph.values[value];
        let arguments: Values = node.arguments.iter().map(|&argument| self.value(source, argument)).collect();
        let frame = node.frame.map(|frame| self.frame(source, frame));
        self.probe_operand(source, node.op, &arguments, frame);
        let result = if let Op::Probe(probe) = node.op {
            return self.probe(probe, &arguments, frame);
        } else if let (Op::Call(callee), Some(frame)) = (node.op, frame) {
            let heat = source.heat * self.frequency_of_call(source, block, frame);
            self.call(callee, Site { arguments: &arguments, kind: node.kind, frame, heat })
        } else {
            self.emit(node.op, &arguments, node.kind, frame)
        };
        if let Some(result) = result {
            self.bind(source, value, result);
        }
    }

    fn bind(&mut self, source: &mut Source, old: Value, new: Value) {
        if source.duplication.is_variable(old) {
            self.state.set(Place::Variable(old), new);
        } else {
            source.values[old] = Some(new);
        }
    }

    /// What a value of the source has become, or the constant that it is known to be here.
    pub(super) fn value(&mut self, source: &mut Source, old: Value) -> Value {
        if let Some(constant) = source.graph.constant(old) {
            return *source.values[old].get_or_insert_with(|| self.constant(constant));
        }
        let new = source.values[old].or_else(|| self.state.get(Place::Variable(old)));
        let new = new.expect("a definition is copied before its uses");
        self.only_value(self.fact(new), source.graph.values[old].kind).unwrap_or(new)
    }

    fn frame(&mut self, source: &mut Source, old: FrameId) -> FrameId {
        source.frames[old].unwrap_or_else(|| {
            let frame = source.graph.frames[old];
            let caller = frame.caller.map(|caller| self.frame(source, caller)).or(source.caller);
            *source.frames[old].insert(self.writer.graph.frames.push(Frame { caller, ..frame }))
        })
    }

    fn follow(&mut self, source: &mut Source, edge: &Edge) {
        let values: Values = edge.arguments.iter().map(|&argument| self.value(source, argument)).collect();
        if self.can_thread(source, edge.target, &values) {
            source.duplication.depth += 1;
            self.copy_block(source, edge.target, &values);
            source.duplication.depth -= 1;
        } else {
            source.arrivals[edge.target].push(self.depart(values));
        }
    }

    /// Leaves the current path unfinished.
    pub(super) fn depart(&mut self, values: Values) -> Arrival {
        self.is_live = false;
        Arrival { block: self.writer.block, values, state: std::mem::take(&mut self.state) }
    }

    pub(super) fn resume(&mut self, block: Block, state: State) {
        self.writer.block = block;
        self.scope.enter(block);
        self.state = state;
        self.is_live = true;
    }

    /// Continues in a new block that only `from` leads to.
    pub(super) fn start(&mut self, block: Block, from: Block, state: State) {
        self.scope.add_block(block, [from]);
        self.resume(block, state);
    }

    /// Lets `side` write each way that the condition can go, and end or leave that path.
    pub(super) fn branch(&mut self, condition: Value, mut side: impl FnMut(&mut Self, bool)) {
        let (condition, is_negated) = self.plainest_condition(condition);
        if let Some(holds) = self.truth(condition) {
            return side(self, holds != is_negated);
        }
        let (from, state) = (self.writer.block, std::mem::take(&mut self.state));
        let (then, otherwise) = self.writer.branch(condition);
        for (block, holds, state) in [(then, true, state.clone()), (otherwise, false, state)] {
            self.start(block, from, state);
            self.assume(condition, holds);
            side(self, holds != is_negated);
        }
    }

    fn copy_switch(&mut self, source: &mut Source, key: Value, cases: &[(i32, Edge)], default: &Edge) {
        let key = self.value(source, key);
        let range = self.range(key);
        let cases: Vec<_> = cases.iter().filter(|case| range.contains(case.0.into())).collect();
        match cases[..] {
            [] => return self.follow(source, default),
            [(_, edge)] if range.single().is_some() => return self.follow(source, edge),
            _ => {}
        }
        // One new block for each distinct edge, with the range of the keys that take it.
        let mut sides = indexmap::IndexMap::<&Edge, (Block, facts::Range), rustc_hash::FxBuildHasher>::default();
        let mut edge_for = |edge, keys: facts::Range| {
            let side = sides.entry(edge).or_insert_with(|| (self.writer.graph.add_block(), keys));
            side.1 = side.1.union(keys);
            Edge::to(side.0)
        };
        let only = |key: i32| facts::Range::new(key.into(), key.into());
        let cases = cases.iter().map(|(key, edge)| (*key, edge_for(edge, only(*key)))).collect();
        let default = edge_for(default, range);
        let (from, state) = (self.writer.block, std::mem::take(&mut self.state));
        self.end(Terminator::Switch { key, cases, default });
        for (edge, (block, keys)) in sides {
            self.start(block, from, state.clone());
            self.weigh_side(from, source.weight(edge.target));
            self.learn(key, Fact::Range(keys));
            self.follow(source, edge);
        }
    }

    /// Sends what the last operation throws to the current handler.
    pub(super) fn catch(&mut self) {
        let (from, state) = (self.writer.block, std::mem::take(&mut self.state));
        let (normal, landing, exception) = self.writer.catch();
        self.scope.define(exception, Fact::subtype(self.known.program.known.throwable).not_null(self.known.program));
        self.start(landing, from, state.essentials());
        self.land(exception);
        self.start(normal, from, state);
    }

    /// Leaves the current path to the handler.
    fn land(&mut self, exception: Value) {
        let arrival = self.depart(Values::from([exception]));
        self.landings.get_or_insert_default().push(arrival);
    }

    /// Continues where the paths meet, and gives their values there. `None` if there is no path.
    pub(super) fn join(&mut self, mut arrivals: Vec<Arrival>) -> Option<Values> {
        if arrivals.len() <= 1 {
            let arrival = arrivals.pop()?;
            self.resume(arrival.block, arrival.state);
            return Some(arrival.values);
        }
        let count = arrivals[0].values.len();
        let contents = self.pass_contents(&mut arrivals);
        let (mut state, carried) = State::meet(&mut arrivals);
        let block = self.writer.graph.add_block();
        let differs = |&column: &usize| arrivals.iter().any(|it| it.values[column] != arrivals[0].values[column]);
        let columns: SmallVec<usize, 4> = (0..arrivals[0].values.len()).filter(differs).collect();
        let mut facts: SmallVec<Option<Fact>, 4> = smallvec::from_elem(None, columns.len());
        for arrival in &arrivals {
            self.scope.enter(arrival.block);
            let arguments: Values = columns.iter().map(|&column| arrival.values[column]).collect();
            for (joined, &argument) in facts.iter_mut().zip(&arguments) {
                let fact = self.fact(argument);
                *joined = Some(joined.map_or(fact, |joined| joined.either(fact, self.known.program)));
            }
            self.writer.graph.blocks[arrival.block].terminator = Terminator::Goto(Edge { target: block, arguments });
        }
        let mut values = arrivals[0].values.clone();
        for (&column, fact) in columns.iter().zip(facts) {
            values[column] = self.add_parameter(block, self.node(values[column]).kind, fact.unwrap_or_default());
            let class_of = |value| self.scope.inherent(value).exact_class().or(self.hints[value]);
            // A constant tends to stand for the empty case.
            let passed = || arrivals.iter().map(|arrival| arrival.values[column]);
            let computed = passed().filter(|&value| self.writer.graph.constant(value).is_none());
            self.hints[values[column]] = computed.chain(passed()).find_map(class_of);
        }
        carried
            .into_iter()
            .zip(values.drain(count + contents.len()..))
            .for_each(|(place, value)| state.set(place, value));
        state.receive_contents(&contents, &values);
        values.truncate(count);
        self.scope.add_block(block, arrivals.iter().map(|arrival| arrival.block));
        self.resume(block, state);
        Some(values)
    }

    pub(super) fn add_parameter(&mut self, block: Block, kind: Kind, fact: Fact) -> Value {
        let parameter = self.writer.graph.add_parameter(block, kind);
        self.scope.define(parameter, fact);
        parameter
    }

    pub(super) fn zero(&mut self, kind: Kind) -> Value {
        self.constant(Constant::zero(kind))
    }
}
