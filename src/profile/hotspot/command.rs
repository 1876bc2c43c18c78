//! A `java` command line: where it finds the program's classes, and the same command with counting turned on.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::classpath::Jdk;
use crate::problem::problem;

/// How many receivers HotSpot is to count at each call. This is the most that it can.
pub const RECEIVERS: u64 = 8;

const OPTIONS: [&str; 11] = [
    // The counts go to the log at the exit, and nothing goes to the program's output.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:+PrintMethodData",
    "-XX:+LogVMOutput",
    "-XX:-DisplayVMOutput",
    // C2's code would stop counting.
    "-XX:TieredStopAtLevel=3",
    // Counting starts after about ten calls, or a thousand turns of a loop.
    "-XX:Tier0InvokeNotifyFreqLog=3",
    "-XX:Tier3InvocationThreshold=8",
    "-XX:Tier3MinInvocationThreshold=1",
    "-XX:Tier3CompileThreshold=500",
    "-XX:Tier3BackEdgeThreshold=1000",
    "-XX:Tier3LoadFeedback=1000",
];

/// The launcher's options, other than those that name the program, whose value is the next word.
const WITH_VALUE: [&str; 12] = [
    "--add-exports",
    "--add-modules",
    "--add-opens",
    "--add-reads",
    "--enable-native-access",
    "--limit-modules",
    "--patch-module",
    "--source",
    "--upgrade-module-path",
    "--module-path",
    "-p",
    "-d",
];

pub struct JavaCommand<'a> {
    launcher: &'a OsStr,
    arguments: &'a [OsString],
}

impl<'a> JavaCommand<'a> {
    pub fn new(words: &'a [OsString]) -> Result<JavaCommand<'a>> {
        match words.split_first() {
            Some((launcher, arguments)) if Path::new(launcher).ends_with("java") => {
                Ok(JavaCommand { launcher, arguments })
            }
            _ => {
                Err(problem("the command to record must start with `java`", "give one such as `-- java -jar app.jar`"))
            }
        }
    }

    /// A bare `java` is the JDK's that builds use, whose class library the profile must describe.
    pub(super) fn recording(&self, jdk: &Jdk, log: &Path) -> Command {
        let mut command = Command::new(if self.launcher == "java" { jdk.tool("java") } else { self.launcher.into() });
        let log_option = OsString::from_iter([OsStr::new("-XX:LogFile="), log.as_os_str()]);
        command.args(OPTIONS).arg(format!("-XX:TypeProfileWidth={RECEIVERS}")).arg(log_option).args(self.arguments);
        command
    }

    /// The class path, as `java` would read it, and the JDK's module that the command runs, if it does.
    pub fn program(&self) -> (OsString, Option<String>) {
        let mut class_path = std::env::var_os("CLASSPATH").unwrap_or_default();
        let mut words = self.arguments.iter().cloned();
        while let Some(word) = words.next() {
            let word = word.to_string_lossy();
            let (option, attached) = match word.split_once('=') {
                Some((option, value)) if word.starts_with("--") => (option, Some(OsString::from(value))),
                _ => (&*word, None),
            };
            let value = || attached.or_else(|| words.next()).unwrap_or_default();
            match option {
                "-jar" => return (value(), None),
                "-m" | "--module" => return (class_path, value().to_string_lossy().split('/').next().map(Into::into)),
                "-cp" | "-classpath" | "--class-path" => class_path = value(),
                _ if WITH_VALUE.contains(&option) => drop(value()),
                _ if option.starts_with(['-', '@']) => {}
                _ => break,
            }
        }
        (class_path, None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_is_found_among_the_options_and_not_among_its_own_arguments() {
        for (line, class_path, module) in [
            ("java -Xmx1g -cp ignored -jar app.jar -cp other", "app.jar", None),
            ("/opt/jdk/bin/java --add-opens a/b=c --class-path=a.jar:b Main -jar x", "a.jar:b", None),
            ("java -cp lib -m jdk.compiler/com.sun.tools.javac.Main -cp x", "lib", Some("jdk.compiler".to_owned())),
        ] {
            let words: Vec<OsString> = line.split(' ').map(Into::into).collect();
            assert_eq!(JavaCommand::new(&words).unwrap().program(), (class_path.into(), module));
        }
    }
}
