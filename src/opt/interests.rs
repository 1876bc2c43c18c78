//! Which of its arguments a method asks about or lets escape, itself or through the methods that it passes them to.
//!
//! A caller that knows the answer gains more from inlining than the cost of a call, since part of the target folds away.
//! So does one that passes a new object, unless that escapes and must be allocated anyway.

use rayon::prelude::*;

use super::call_graph::{index_of, propagate};
use super::knowledge::Knowledge;
use super::outline::Outline;
use crate::ir::{Callee, Graph, Op, Terminator, Value};
use crate::model::{BinaryOp, MethodId};

/// A bit for each of the first arguments.
#[derive(Clone, Copy, PartialEq, Default, Hash)]
pub struct Interest {
    class: u16,
    value: u16,
    escaping: u16,
}

fn bit(index: usize) -> u16 {
    1u16.checked_shl(index as u32).unwrap_or(0)
}

impl Interest {
    /// Whether it dispatches on the argument, or tests its type.
    pub fn in_class(self, index: usize) -> bool {
        self.class & bit(index) != 0
    }

    /// Whether it compares the argument, reads from it, or does something with it that is cheaper for a constant.
    pub fn in_value(self, index: usize) -> bool {
        self.value & bit(index) != 0
    }

    /// Whether it usually stores the argument into a static, or into an object that it has loaded from somewhere.
    pub fn lets_escape(self, index: usize) -> bool {
        self.escaping & bit(index) != 0
    }
}

/// The share of a method's runs in which it does what it usually does.
const USUAL: f32 = 0.5;

/// An argument that is passed on, by its index in the callee and in the caller.
#[derive(Clone, Copy)]
struct Forwarding {
    there: usize,
    here: usize,
    is_usual: bool,
}

#[derive(Default)]
pub struct Interests(Vec<Interest>);

impl Interests {
    pub fn new(known: &Knowledge) -> Interests {
        let methods: Vec<MethodId> = known.world.methods.keys().copied().collect();
        let surveyed = methods.par_iter().map(|&method| known.method(method).map(|it| survey(known, it.0, it.1)));
        let (mut interests, forwardings): (Vec<_>, Vec<_>) = surveyed.map(Option::unwrap_or_default).unzip();
        let mut callers = vec![Vec::new(); methods.len()];
        for (caller, forwardings) in forwardings.into_iter().enumerate() {
            forwardings.into_iter().for_each(|(callee, forwarding)| callers[callee].push((caller, forwarding)));
        }
        propagate(&mut interests, &callers, (0..methods.len()).rev(), |caller, callee, forwarding| {
            let Forwarding { there, here, is_usual } = forwarding;
            let passed = |holds| if holds { bit(here) } else { 0 };
            Interest {
                class: caller.class | passed(callee.in_class(there)),
                value: caller.value | passed(callee.in_value(there)),
                escaping: caller.escaping | passed(is_usual && callee.lets_escape(there)),
            }
        });
        Interests(interests)
    }

    pub fn of(&self, known: &Knowledge, method: MethodId) -> Interest {
        index_of(known.world, Callee::Direct(method)).map(|index| self.0[index]).unwrap_or_default()
    }
}

fn survey(known: &Knowledge, graph: &Graph, outline: &Outline) -> (Interest, Vec<(usize, Forwarding)>) {
    let (mut interest, mut forwardings) = (Interest::default(), Vec::new());
    let index = |value: &Value| graph.arguments().iter().position(|argument| argument == value);
    let bits = |values: &[Value]| values.iter().filter_map(index).map(bit).fold(0, |all, bit| all | bit);
    let is_loaded = |value: Value| {
        let op = graph.values[value].op;
        op.field().is_some() || matches!(op, Op::LoadElement(_) | Op::Const(_))
    };
    for &block in outline.flow.order.iter().filter(|&&block| !outline.is_cold(block)) {
        let is_usual = outline.frequency[block] >= USUAL;
        for (_, node) in graph.nodes(&[block]) {
            let operands = &node.arguments[..];
            match node.op {
                Op::Call(callee @ Callee::Direct(_)) => {
                    let Some(callee) = index_of(known.world, callee) else { continue };
                    let forward = |(there, it)| Some((callee, Forwarding { there, here: index(it)?, is_usual }));
                    forwardings.extend(operands.iter().enumerate().filter_map(forward));
                }
                Op::StoreStatic(_) if is_usual => interest.escaping |= bits(operands),
                Op::StoreField(_) | Op::StoreElement(_) if is_usual && is_loaded(operands[0]) => {
                    interest.escaping |= bits(&operands[operands.len() - 1..]);
                }
                Op::Call(Callee::Virtual(method) | Callee::Interface(method)) => {
                    if known.hierarchy.only_target(method).is_none() {
                        interest.class |= bits(&operands[..1]);
                    }
                    interest.value |= bits(&operands[..1]);
                }
                Op::InstanceOf(_) | Op::HasClass(_) | Op::GetClass | Op::KlassOf => interest.class |= bits(operands),
                Op::Binary(BinaryOp::Add | BinaryOp::Sub) => {}
                Op::Binary(_) | Op::Compare(_) | Op::CompareThreeWay { .. } | Op::Math(_) | Op::NewArray(_) => {
                    interest.value |= bits(operands);
                }
                Op::LoadField(_) | Op::ArrayLength | Op::LoadElement(_) | Op::LoadRaw(..) | Op::StoreRaw(..) => {
                    interest.value |= bits(operands);
                }
                _ => {}
            }
        }
        if let Terminator::Branch { condition: key, .. } | Terminator::Switch { key, .. } =
            graph.blocks[block].terminator
        {
            interest.value |= bits(&[key]);
        }
    }
    (interest, forwardings)
}
