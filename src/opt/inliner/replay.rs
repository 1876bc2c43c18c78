//! Replay files: the inlining decisions of some methods, as text that a later build can follow.
//!
//! `docs/optimizer.md` has the format. Users keep these files, so every version of it must stay readable.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::journal::{Answer, Decision, Journal, Script, Step};

const MAGIC: &str = "javaot-replay";
const VERSION: u32 = 1;

/// By the names of their methods.
#[derive(Default, PartialEq, Debug)]
pub struct Replay(BTreeMap<String, Script>);

impl Replay {
    pub fn read(path: &Path) -> Result<Replay> {
        let replay = std::fs::read_to_string(path).map_err(Into::into).and_then(|text| text.parse());
        replay.with_context(|| format!("cannot read the replay file `{}`", path.display()))
    }

    pub fn decision_count(&self) -> usize {
        self.0.values().flat_map(|script| script.calls.values()).map(Vec::len).sum()
    }

    pub fn add(&mut self, method: String, journal: &Journal) {
        self.0.insert(method, journal.to_script());
    }

    pub fn journal_for(&self, method: &str) -> Option<Journal> {
        self.0.get(method).cloned().map(Journal::following)
    }
}

impl Display for Replay {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{MAGIC} {VERSION}")?;
        for (method, script) in &self.0 {
            writeln!(out, "\nmethod rounds={} {method}", script.late_rounds)?;
            let mut above: &[Step] = &[];
            for (path, decisions) in &script.calls {
                let shared = above.iter().zip(path).take_while(|(first, second)| first == second).count();
                for (depth, (index, callee)) in path[..path.len() - 1].iter().enumerate().skip(shared) {
                    writeln!(out, "{}@{index} within {callee}", indent(depth + 1))?;
                }
                decisions.iter().try_for_each(|decision| write_decision(out, path, decision))?;
                above = path;
            }
        }
        Ok(())
    }
}

fn indent(depth: usize) -> String {
    "  ".repeat(depth)
}

fn write_decision(out: &mut fmt::Formatter, path: &[Step], decision: &Decision) -> fmt::Result {
    let (action, classes) = match &decision.answer {
        Answer::Keep => return Ok(()),
        Answer::Inline => ("inline", &[][..]),
        Answer::Split => ("split", &[][..]),
        Answer::Guess(classes) => ("guess", &classes[..]),
    };
    let (index, callee) = &path[path.len() - 1];
    write!(out, "{}@{index} {action}", indent(path.len()))?;
    for (name, value) in [("late", decision.round), ("repeat", decision.repeat)].into_iter().filter(|it| it.1 != 0) {
        write!(out, " {name}={value}")?;
    }
    writeln!(out, " {callee}")?;
    classes.iter().try_for_each(|class| writeln!(out, "{}if {class}", indent(path.len() + 1)))
}

impl FromStr for Replay {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Replay> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim_end));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.trim_start().starts_with('#'));
        let version = lines.next().and_then(|(_, line)| line.strip_prefix(MAGIC)?.trim().parse::<u32>().ok());
        let version = version.with_context(|| format!("it does not start with `{MAGIC}` and a version"))?;
        ensure!(version <= VERSION, "it has version {version}, and this javaot reads up to version {VERSION}");
        let mut reader = Reader::default();
        for (number, line) in lines {
            reader.line(line).with_context(|| format!("line {number}"))?;
        }
        Ok(reader.replay)
    }
}

#[derive(Default)]
struct Reader {
    replay: Replay,
    method: String,
    /// The call on the last line and those around it, each with the width of its indentation.
    open: Vec<(usize, Step)>,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<()> {
        let mut rest = line.trim_start();
        let width = line.len() - rest.len();
        let first = word(&mut rest);
        if first == "method" {
            let late_rounds = setting(&mut rest, "rounds")?;
            (self.method, self.open) = (method_name(rest)?, Vec::new());
            let earlier = self.replay.0.insert(self.method.clone(), Script { late_rounds, ..Script::default() });
            ensure!(earlier.is_none(), "`{rest}` comes twice");
            return Ok(());
        }
        let script = self.replay.0.get_mut(&self.method).context("a `method` line must come first")?;
        let path = |open: &[(usize, Step)]| open.iter().map(|call| call.1.clone()).collect::<Vec<_>>();
        if first == "if" {
            let last = script.calls.get_mut(&path(&self.open)).and_then(|decisions| decisions.last_mut());
            let Some(Decision { answer: Answer::Guess(classes), .. }) = last else {
                bail!("`if` must follow a `guess`")
            };
            classes.push(rest.to_owned());
            return Ok(());
        }
        let index = first.strip_prefix('@').and_then(|index| index.parse().ok());
        let index = index.with_context(|| format!("`{first}` is not `method`, `if`, or `@` and a bytecode index"))?;
        let answer = match word(&mut rest) {
            "within" => None,
            "inline" => Some(Answer::Inline),
            "split" => Some(Answer::Split),
            "guess" => Some(Answer::Guess(Vec::new())),
            other => bail!("`{other}` is not `inline`, `split`, `guess` or `within`"),
        };
        let (round, repeat) = (setting(&mut rest, "late")?, setting(&mut rest, "repeat")?);
        self.open.retain(|call| call.0 < width);
        self.open.push((width, (index, method_name(rest)?)));
        if let Some(answer) = answer {
            script.calls.entry(path(&self.open)).or_default().push(Decision { round, repeat, answer });
        }
        Ok(())
    }
}

fn word<'t>(text: &mut &'t str) -> &'t str {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    *text = rest.trim_start();
    word
}

/// Takes `name=number` if it comes next. The default is zero.
fn setting(text: &mut &str, name: &str) -> Result<u32> {
    let Some(mut rest) = text.strip_prefix(name).and_then(|rest| rest.strip_prefix('=')) else { return Ok(0) };
    let number = word(&mut rest);
    *text = rest;
    number.parse().with_context(|| format!("`{name}` needs a number, not `{number}`"))
}

fn method_name(text: &str) -> Result<String> {
    let is_whole = text.contains('.') && text.rsplit_once(')').is_some_and(|(_, result)| !result.is_empty());
    ensure!(is_whole, "`{text}` is no method such as `java/lang/String.length()I`");
    Ok(text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release wrote it.
    const VERSION_1: &str = "javaot-replay 1

method rounds=2 a/Main.sum(Ljava/util/List;)I
  @1 guess java/util/List.size()I
    if java/util/ArrayList
    if java/util/LinkedList
  @9 inline a/Main.two words(I)I
    @4 within a/Main.inner()V
      @0 split late=1 a/Shape.area()D
  @20 inline late=2 java/lang/Integer.valueOf(I)Ljava/lang/Integer;
  @20 inline late=2 repeat=1 java/lang/Integer.valueOf(I)Ljava/lang/Integer;
";

    #[test]
    fn version_1_is_read_whole() {
        let replay: Replay = VERSION_1.parse().unwrap();
        assert_eq!(replay.decision_count(), 5);
        assert_eq!(replay.to_string(), VERSION_1);
    }

    #[test]
    fn an_editor_changes_nothing() {
        let edited = format!("\u{feff}# A note\r\n{}", VERSION_1.replace("  ", "\t").replace('\n', " \r\n"));
        assert_eq!(edited.parse::<Replay>().unwrap(), VERSION_1.parse().unwrap());
    }

    #[test]
    fn damage_is_named() {
        for (text, wanted) in [
            ("", "does not start with `javaot-replay`"),
            ("javaot-replay 2", "it has version 2"),
            ("javaot-replay 1\n@1 inline A.f()V", "line 2: a `method` line must come first"),
            ("javaot-replay 1\nmethod A.f()V\n  @1 unroll A.g()V", "line 3: `unroll` is not"),
            ("javaot-replay 1\nmethod A.f()V\n  @1 inline late=x A.g()V", "`late` needs a number"),
            ("javaot-replay 1\nmethod A.f()V\n  @1 inline A.g(", "`A.g(` is no method"),
            ("javaot-replay 1\nmethod A.f()V\n  if A", "`if` must follow a `guess`"),
            ("javaot-replay 1\nmethod A.f()V\nmethod A.f()V", "comes twice"),
        ] {
            let message = format!("{:#}", text.parse::<Replay>().unwrap_err());
            assert!(message.contains(wanted), "{message}");
        }
    }
}
