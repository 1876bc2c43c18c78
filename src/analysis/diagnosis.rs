//! The fields that the runtime reads when it describes threads, whether or not the program does.

use super::{Analysis, Cause};

const INSPECTED: [(&str, &[&str]); 5] = [
    ("java/lang/Thread", &["name", "tid", "holder", "parkBlocker"]),
    ("java/lang/Thread$FieldHolder", &["daemon", "priority"]),
    ("java/lang/Class", &["name", "module"]),
    ("java/lang/Module", &["name"]),
    ("java/util/concurrent/locks/AbstractOwnableSynchronizer", &["exclusiveOwnerThread"]),
];

pub(super) fn keep_inspected_fields(analysis: &mut Analysis) {
    for (class, names) in INSPECTED {
        for name in names {
            analysis.read_field(analysis.program.platform_field(class, name), Cause::Root("thread dumps"));
        }
    }
}
