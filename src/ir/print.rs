//! A graph as text. Blocks and values are numbered in the order shown, so the text depends only on what is reachable.

use std::fmt::Write;

use cranelift_entity::SecondaryMap;

use super::{Block, Callee, Edge, Flow, Graph, Op, Terminator, Value};
use crate::model::{ClassId, Constant, FieldId, MethodId, Program};

pub fn print(program: &Program, graph: &Graph) -> String {
    let flow = Flow::of(graph);
    let mut numbers = SecondaryMap::new();
    let defined = flow.order.iter().flat_map(|&block| graph.blocks[block].values());
    for (number, value) in defined.filter(|&value| graph.values[value].gives_value()).enumerate() {
        numbers[value] = Some(number);
    }
    let printer = Printer { program, graph, flow: &flow, numbers };
    flow.order.iter().map(|&block| printer.block(block)).collect()
}

struct Printer<'a> {
    program: &'a Program,
    graph: &'a Graph,
    flow: &'a Flow,
    numbers: SecondaryMap<Value, Option<usize>>,
}

/// `Binary(Add)` becomes `binary add`, and `NullCheck` becomes `null_check`.
fn spell(item: impl std::fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{item:?}").chars().filter(|&letter| letter != ')' && letter != ',') {
        if letter.is_uppercase() && text.ends_with(char::is_alphabetic) {
            text.push('_');
        }
        text.push(if letter == '(' { ' ' } else { letter.to_ascii_lowercase() });
    }
    text
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn parenthesized(text: String) -> String {
    if text.is_empty() { text } else { format!("({text})") }
}

impl Printer<'_> {
    fn block(&self, block: Block) -> String {
        let data = &self.graph.blocks[block];
        let declared = |&value: &Value| format!("{}: {}", self.value(value), spell(self.graph.values[value].kind));
        let mut text =
            format!("b{}{}:", self.flow.place(block), parenthesized(list(data.parameters.iter().map(declared))));
        text += if data.cold { " cold" } else { "" };
        text += if data.needs_no_poll { " no_poll" } else { "" };
        for &value in &data.operations {
            let node = &self.graph.values[value];
            let result = if node.gives_value() { format!("{} = ", self.value(value)) } else { String::new() };
            let line = format!("{result}{} {}", self.op(node.op), self.values(&node.arguments));
            write!(text, "\n  {}", line.trim_end()).expect("writing to a string succeeds");
        }
        format!("{text}\n  {}\n", self.terminator(&data.terminator))
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        match terminator {
            Terminator::Goto(edge) => format!("goto {}", self.edge(edge)),
            Terminator::Branch { condition, then, otherwise } => {
                format!("if {} then {} else {}", self.value(*condition), self.edge(then), self.edge(otherwise))
            }
            Terminator::Switch { key, cases, default } => {
                let cases = list(cases.iter().map(|(key, edge)| format!("{key}: {}", self.edge(edge))));
                format!("switch {} [{cases}] else {}", self.value(*key), self.edge(default))
            }
            Terminator::Try { normal, handler, .. } => {
                format!("goto {} catch {}", self.edge(normal), self.edge(handler))
            }
            Terminator::Return(None) => "return".to_owned(),
            Terminator::Return(Some(value)) => format!("return {}", self.value(*value)),
            Terminator::Throw(value) => format!("throw {}", self.value(*value)),
            Terminator::Unreachable => "unreachable".to_owned(),
        }
    }

    fn edge(&self, edge: &Edge) -> String {
        format!("b{}{}", self.flow.place(edge.target), parenthesized(self.values(&edge.arguments)))
    }

    fn values(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.value(value)))
    }

    fn value(&self, value: Value) -> String {
        match (self.graph.values[value].op, self.numbers[value]) {
            (Op::Const(Constant::Int(number)), _) => number.to_string(),
            (Op::Const(Constant::Long(number)), _) => format!("{number}L"),
            (Op::Const(Constant::Float(bits)), _) => format!("{:?}f", f32::from_bits(bits)),
            (Op::Const(Constant::Double(bits)), _) => format!("{:?}", f64::from_bits(bits)),
            (Op::Const(Constant::Null), _) => "null".to_owned(),
            (Op::Const(Constant::Object(_)), _) => "object".to_owned(),
            (Op::Caught, _) => "caught".to_owned(),
            (_, Some(number)) => format!("v{number}"),
            (op, None) => format!("<undefined {}>", self.op(op)),
        }
    }

    fn class(&self, class: ClassId) -> &str {
        self.program.class(class).name.rsplit('/').next().unwrap_or_default()
    }

    fn field(&self, field: FieldId) -> String {
        let field = self.program.field(field);
        format!("{}.{}", self.class(field.holder), field.name)
    }

    fn method(&self, method: MethodId) -> String {
        let method = self.program.method(method);
        format!("{}.{}", self.class(method.holder), method.name)
    }

    fn op(&self, op: Op) -> String {
        let full = spell(op);
        let (name, detail) = full.split_once(' ').unwrap_or((&full, ""));
        match op {
            Op::Binary(_) | Op::Math(_) | Op::Compare(_) => detail.to_owned(),
            Op::CompareThreeWay { .. } | Op::MonitorEnter(_) | Op::MonitorExit(_) => name.to_owned(),
            Op::Call(Callee::Direct(method)) => format!("call {}", self.method(method)),
            Op::Call(Callee::Virtual(method)) => format!("call_virtual {}", self.method(method)),
            Op::Call(Callee::Interface(method)) => format!("call_interface {}", self.method(method)),
            Op::Call(Callee::Native(method)) => format!("call_native {}", self.method(method)),
            _ => match (op.class(), op.field()) {
                (Some(class), _) => format!("{name} {}", self.class(class)),
                (_, Some(field)) => format!("{name} {}", self.field(field)),
                _ => full,
            },
        }
    }
}
