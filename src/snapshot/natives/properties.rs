//! System properties. They belong to the running process, except the few that tune the JDK, when the JDK asks.

use super::{Area, Arguments};
use crate::model::Constant;
use crate::snapshot::interpreter::Outcome;
use crate::snapshot::machine::Machine;
use crate::snapshot::vetted::{is_tuning_property, tuning_default};

/// Classes that only pass a question on.
const MESSENGERS: [&str; 4] = ["java/lang/System", "java/lang/Boolean", "java/lang/Integer", "java/lang/Long"];

pub const NATIVES: Area = &[
    ("java/lang/System.getProperty", property),
    ("jdk/internal/misc/VM.getSavedProperty", property),
    ("jdk/internal/util/StaticProperty.javaLocaleUseOldISOCodes", |machine, _| {
        let key_and_default = ["java.locale.useOldISOCodes", ""].map(|text| machine.string(text));
        property(machine, Arguments(&key_and_default))
    }),
    ("java/lang/System.getProperties", |machine, _| match jdk_asks(machine) {
        true => Ok(machine.placeholder("javaot/boot/TuningProperties")),
        false => Err(machine.refuse("reads the system properties")),
    }),
    ("javaot/boot/TuningProperties.getProperty", |machine, arguments| property(machine, Arguments(&arguments.0[1..]))),
    ("javaot/boot/TuningProperties.remove", |machine, arguments| property(machine, Arguments(&arguments.0[1..]))),
];

fn jdk_asks(machine: &Machine) -> bool {
    let mut callers = machine.callers().map(|method| machine.program.class(method.holder));
    callers.find(|class| !MESSENGERS.contains(&class.name)).is_some_and(|class| class.is_platform())
}

/// Takes a key, and perhaps a default.
fn property(machine: &mut Machine, arguments: Arguments) -> Outcome<Constant> {
    let key = arguments.text(machine, 0)?;
    if !is_tuning_property(&key) || !jdk_asks(machine) {
        return Err(machine.refuse(format!("reads the system property `{key}`")));
    }
    let value = machine.options.properties.iter().rfind(|(name, _)| *name == key).map(|(_, value)| value.clone());
    let value = value.or(tuning_default(&key).map(str::to_owned));
    Ok(value.map_or(arguments.0.get(1).copied().unwrap_or(Constant::Null), |value| machine.string(&value)))
}
