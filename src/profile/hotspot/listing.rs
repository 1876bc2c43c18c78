//! Reads what HotSpot prints at its exit under `-XX:+PrintMethodData`: each profiled method's bytecode, with its counts.
//!
//! ```text
//! ------------------------------------------------------------------------
//! static org.acme.Shop::total(Ljava/util/List;)J
//!   invocation_counter:                 60000
//!    1 invokeinterface 7 <java/util/List.size()I>
//!   0    bci: 1    VirtualCallData    count(0) entries(1)
//!                                     'java/util/ArrayList'(59489 1.00)
//! ```
//!
//! It comes from the JVM's log, which escapes it as XML. A line that means nothing here is passed over.

use javaot_abi::profile::Event;

use super::method_data::MethodData;
use super::{Name, Observation};

const SEPARATOR: &str = "------------------------------------------------------------------------\n";
const MODIFIERS: [&str; 4] = ["static ", "final ", "synchronized ", "native "];
/// The last stands for what starts the others.
const ENTITIES: [(&str, &str); 5] = [("&lt;", "<"), ("&gt;", ">"), ("&apos;", "'"), ("&quot;", "\""), ("&amp;", "&")];

pub(super) fn parse(log: &str) -> Vec<Observation> {
    let unescape = |text: &str| ENTITIES.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    log.split(SEPARATOR).skip(1).filter_map(|method| parse_method(&unescape(method))).collect()
}

fn parse_method(text: &str) -> Option<Observation> {
    let mut lines = text.lines();
    let heading = MODIFIERS.iter().fold(lines.next()?, |rest, modifier| rest.strip_prefix(modifier).unwrap_or(rest));
    let (class, rest) = heading.split_once("::")?;
    // A hidden class has a `/` before its number here, and a `+` where it is a receiver.
    let method = name(&class.replace('/', "+").replace('.', "/"), rest)?;
    let mut observation = Observation { method, ..Observation::default() };
    let mut record = (0, "");
    for line in lines.map(str::trim) {
        let words: Vec<&str> = line.split_ascii_whitespace().take(4).collect();
        match words[..] {
            ["invocation_counter:", count] => observation.entries = count.parse().ok()?,
            [_, "bci:", index, kind] => record = (index.parse().ok()?, kind),
            [index, opcode, ..] if index.parse::<u16>().is_ok() => {
                record = (0, "");
                observation.callees.extend(opcode.starts_with("invoke").then(|| callee(line)).flatten());
            }
            _ => {}
        }
        add(&mut observation.data, record, line);
    }
    Some(observation)
}

/// Takes a method's name and descriptor as one.
fn name(class: &str, member: &str) -> Option<Name> {
    let (name, descriptor) = member.split_at(member.find('(')?);
    Some(Name { class: class.to_owned(), name: name.to_owned(), descriptor: descriptor.to_owned() })
}

fn callee(line: &str) -> Option<Name> {
    let (class, member) = line.split_once('<')?.1.strip_suffix('>')?.split_once('.')?;
    name(class, member)
}

/// The number that follows the label.
fn number(line: &str, label: &str) -> Option<u64> {
    line.rsplit_once(label)?.1.split([' ', ')']).next()?.parse().ok()
}

/// Takes a line of the record of this kind for the instruction at this index.
fn add(data: &mut MethodData, (index, kind): (u16, &str), line: &str) -> Option<()> {
    let (event, label) = match kind {
        "BranchData" if line.starts_with("not ") => (Event::Skipped, "taken("),
        "BranchData" => (Event::Taken, "taken("),
        "MultiBranchData" => {
            if line.contains("default_count(") {
                data.switches.push((index, Vec::new()));
            }
            data.switches.last_mut()?.1.push(number(line, "count(")?);
            return Some(());
        }
        "CounterData" | "CallTypeData" => (Event::Call, "count("),
        // The count is of the receivers for which there was no row, or of all where there is only one target.
        "VirtualCallData" | "VirtualCallTypeData" => match line.strip_prefix('\'') {
            Some(row) => (Event::Type(Some(row.rsplit_once("'(")?.0.to_owned())), "'("),
            None if number(line, "entries(")? == super::command::RECEIVERS => (Event::Type(None), "count("),
            None => (Event::Call, "count("),
        },
        _ => return None,
    };
    data.counts.add(index, event, number(line, label)?);
    Some(())
}
