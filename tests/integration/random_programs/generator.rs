//! Expands `grammar.txt`, whose head describes its notation, into the source of a class.

use std::collections::HashMap;
use std::fmt::Write;

#[derive(Default)]
struct Rule {
    /// The productions that end the recursion.
    leaves: Vec<&'static str>,
    others: Vec<&'static str>,
}

struct Generator {
    rules: HashMap<&'static str, Rule>,
    random: fastrand::Rng,
    names: u32,
    /// The counters of the loops around the current place.
    counters: Vec<String>,
    text: String,
}

/// How many recursive productions of statements, and then of expressions, a place is in.
#[derive(Clone, Copy, Default)]
struct Depth {
    statements: u32,
    expressions: u32,
}

pub fn program(seed: u64, methods: usize) -> String {
    let (rules, random) = (parse(include_str!("grammar.txt")), fastrand::Rng::with_seed(seed));
    let mut generator = Generator { rules, random, names: 0, counters: Vec::new(), text: String::new() };
    let mut calls = String::new();
    for number in 0..methods {
        write!(generator.text, "static long m{number}").unwrap();
        generator.expand("$Method\n\n", Depth::default());
        writeln!(calls, "test(\"m{number}\", Generated::m{number});").unwrap();
    }
    format!(
        "import java.util.*;\nimport java.util.function.*;\n\
         @SuppressWarnings({{\"cast\", \"divzero\", \"fallthrough\", \"finally\", \"overflow\"}})\n\
         class Generated extends Support {{\n{}public static void main(String[] args) {{\n{calls}}}\n}}\n",
        generator.text
    )
}

fn parse(grammar: &'static str) -> HashMap<&'static str, Rule> {
    let (mut rules, mut symbol) = (HashMap::<_, Rule>::new(), "");
    for line in grammar.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        match line.split_at(2) {
            ("- ", productions) => rules.entry(symbol).or_default().leaves.extend(productions.split("  ")),
            ("+ ", productions) => rules.entry(symbol).or_default().others.extend(productions.split("  ")),
            _ => symbol = line,
        }
    }
    rules
}

impl Generator {
    fn expand(&mut self, production: &str, depth: Depth) {
        self.names += 1;
        let production = production.replace('#', &self.names.to_string());
        let (outer, mut rest) = (self.counters.len(), &production[..]);
        while let Some(start) = rest.find(['$', '`']) {
            self.text += &rest[..start];
            let is_symbol = rest[start..].starts_with('$');
            rest = &rest[start + 1..];
            let (name, after) = rest.split_at(rest.find(|it: char| !it.is_alphanumeric()).unwrap_or(rest.len()));
            if is_symbol {
                self.expand_symbol(name, depth);
            } else {
                self.counters.push(name.to_owned());
            }
            rest = after;
        }
        self.text += rest;
        self.counters.truncate(outer);
    }

    fn expand_symbol(&mut self, symbol: &str, mut depth: Depth) {
        if symbol == "counter" {
            let innermost = self.counters.last().filter(|_| self.random.u32(0..4) > 0);
            self.text += innermost.or_else(|| self.random.choice(&self.counters)).map_or("a", String::as_str);
            return;
        }
        let rule = self.rules.get(symbol).unwrap_or_else(|| panic!("the grammar has no `{symbol}`"));
        let is_statement = symbol.starts_with(char::is_uppercase);
        let level = if is_statement { &mut depth.statements } else { &mut depth.expressions };
        let recurses = !rule.others.is_empty() && self.random.u32(0..4) > *level;
        *level += u32::from(recurses);
        let chosen = *self.random.choice(if recurses { &rule.others } else { &rule.leaves }).unwrap();
        self.expand(chosen, depth);
        self.text += if is_statement { "\n" } else { "" };
    }
}
