//! Bytecode verification (JVMS 4.10). Every later stage trusts what it proves: that each value is used as its type.
//!
//! A class is verified whole, after its supertypes, when something first needs it linked. Like the JVM's, this verifier
//! loads a class only to compare it with one of another name, and a failure to load that fails the verification.
//! [`stack_maps`] checks class files of version 50 and later; [`inference`] serves older ones. Both step through
//! instructions with [`rules`].

mod body;
mod frame;
mod inference;
mod members;
mod rules;
mod stack_maps;
mod types;

use self::body::Body;
use super::classfile::{ClassFile, Member, malformed};
use super::{Class, ClassId, Flags, LinkError, Program};
use crate::timings::time;

const VERIFY_ERROR: &str = "java/lang/VerifyError";
const FIRST_VERSION_WITH_STACK_MAPS: u16 = 50;

type Verdict<T = ()> = Result<T, LinkError>;

fn reject<T>(reason: impl Into<String>) -> Verdict<T> {
    Err(LinkError::new(VERIFY_ERROR, reason))
}

fn require(holds: bool, reason: &'static str) -> Verdict {
    if holds { Ok(()) } else { reject(reason) }
}

impl Program {
    /// The error that linking the class gives, if any. The platform's classes are trusted, as under `java`.
    pub fn check_verified(&self, id: ClassId) -> Result<(), LinkError> {
        let class = self.class(id);
        if class.is_platform() || class.file.is_none() {
            return Ok(());
        }
        self.verdicts.get_or(id, || {
            class.superclass.iter().chain(&class.interfaces).try_for_each(|&parent| self.check_verified(parent))?;
            class.file.map_or(Ok(()), |file| time("verification", || self.verify(class, file)))
        })
    }

    /// The classes so far whose bytecode is at fault, each with its error. Those that only lack a class are left out.
    pub fn unverifiable_classes(&self) -> impl Iterator<Item = (&Class, LinkError)> {
        let failures = self.classes.iter().filter_map(|(_, class)| Some((class, self.verdicts.get(&class.id)?.err()?)));
        failures.filter(|(_, error)| error.exception != "java/lang/NoClassDefFoundError")
    }

    /// Verifies the methods of a file that has the class's name and supertypes.
    pub fn verify(&self, class: &Class, file: &ClassFile) -> Result<(), LinkError> {
        let with = |check: fn(&mut Body) -> Verdict| {
            file.methods.iter().try_for_each(|method| self.verify_method(class, file, method, check))
        };
        match file.version {
            ..FIRST_VERSION_WITH_STACK_MAPS => with(inference::infer),
            // The first tools that wrote this version left out stack maps, or got them wrong.
            FIRST_VERSION_WITH_STACK_MAPS => with(stack_maps::check).or_else(|_| with(inference::infer)),
            _ => with(stack_maps::check),
        }
    }

    fn verify_method(
        &self,
        class: &Class,
        file: &ClassFile,
        method: &Member,
        check: fn(&mut Body) -> Verdict,
    ) -> Verdict {
        let mut index = None;
        let verdict = match file.find(&method.attributes, "Code") {
            code if code.is_some() == method.flags.intersects(Flags::ABSTRACT | Flags::NATIVE) => {
                Err(malformed("A method must have code unless it is abstract or native"))
            }
            None => Ok(()),
            Some(code) => Body::new(self, class, file, method, &code).and_then(|mut body| {
                let verdict = check(&mut body);
                index = Some(body.index);
                verdict
            }),
        };
        verdict.map_err(|mut error| {
            if matches!(error.exception, VERIFY_ERROR | "java/lang/ClassFormatError") {
                let place = index.map_or(String::new(), |index| format!(" at bytecode {index}"));
                error.message += &format!(", in {}.{}{}{place}", class.binary_name(), method.name, method.descriptor);
            }
            error
        })
    }
}
