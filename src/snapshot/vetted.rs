//! The JDK state that initialisers may share, with a reason for each. Application classes are never vetted by name.

use self::Sharing::{Cache, Memo, Mutable, Stable};
use crate::model::{Class, Field, Flags, Program};

/// What an initialiser may do with a field of an older object, or a static of another class.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Sharing {
    /// Nothing: it belongs to the running process.
    RunTime,
    /// Nothing, unless the object as a whole is vetted or proved constant.
    Mutable,
    /// Read it.
    Final,
    /// Read it, and the arrays and collections behind it.
    Stable,
    /// Read and write it: it remembers a result, and that result alone.
    Memo,
    /// Read and write it, and the arrays and collections behind it.
    Cache,
}

/// Fields as `class.field`, where a final `*` matches the rest. The first row that matches wins.
const FIELDS: &[(&[&str], Sharing, &str)] = &[
    (
        &[
            "java/lang/Shutdown.*",
            "java/lang/invoke/CallSite.target",
            "java/lang/invoke/SwitchPoint.*",
            "jdk/internal/lang/stable/*",
            "java/util/ImmutableCollections$Stable*",
            "java/lang/Class.classValueMap",
            "java/lang/module/ModuleDescriptor$Builder.*",
        ],
        Mutable,
        "The program changes these, so the broader rows must not cover them.",
    ),
    (
        &[
            "java/lang/String.hash*",
            "java/lang/Enum.hash",
            "java/util/Locale.hashCodeValue",
            "java/util/Locale.languageTag",
            "sun/util/locale/BaseLocale.hash",
            "java/net/URI.hash",
            "java/net/URI.string",
            "java/lang/module/ModuleDescriptor.hash",
            "jdk/internal/module/ModuleReferenceImpl.hash",
            "java/math/BigInteger.bit*",
            "java/math/BigInteger.lowestSetBitPlusTwo",
            "java/math/BigInteger.numberOfTrailingZeroIntsPlusTwo",
            "java/math/BigDecimal.precision",
            "java/math/BigDecimal.stringCache",
            "java/nio/charset/Charset.aliasSet",
            "java/util/AbstractMap.keySet",
            "java/util/AbstractMap.values",
            "java/util/HashMap.entrySet",
            "java/util/TreeMap.entrySet",
            "java/util/EnumMap.entrySet",
            "java/util/Collections$UnmodifiableMap.keySet",
            "java/util/Collections$UnmodifiableMap.entrySet",
            "java/util/Collections$UnmodifiableMap.values",
            "java/util/Collections$SingletonMap.*",
        ],
        Memo,
        "A function of the object, computed on first use.",
    ),
    (&["jdk/internal/access/SharedSecrets.*"], Memo, "Each is set by one initialiser, which its readers trigger."),
    (
        &["java/lang/Module$ArchivedData.*", "jdk/internal/loader/ArchivedClassLoaders.*"],
        Memo,
        "Only a class-data archive would read it.",
    ),
    (&["java/lang/Class.*"], Cache, "Set by the VM, or computed from the class on first use."),
    (&["java/lang/Class$*", "jdk/internal/reflect/*"], Cache, "Reflection's copies of the class's members."),
    (&["java/lang/reflect/AccessibleObject.override"], Mutable, "The program sets it."),
    (&["java/lang/reflect/*", "sun/reflect/generics/*"], Cache, "Members keep accessors and parsed signatures."),
    (&["java/lang/invoke/*", "sun/invoke/*"], Cache, "Method types, forms and species are interned."),
    (&["java/lang/ref/SoftReference.*"], Memo, "The clock only guides the collector."),
    (&["java/lang/ref/Reference.referent"], Sharing::Final, "As if no collection had cleared it yet."),
    (&["java/lang/ThreadLocal.nextHashCode", "java/lang/ClassValue.nextHashCode"], Cache, "Any order hashes as well."),
    (&["jdk/internal/util/ClassFileDumper.DUMPER_MAP"], Cache, "Dumpers are interned."),
    (&["java/util/logging/Level$KnownLevel.*"], Cache, "The standard levels register; others need their class loader."),
    (&["sun/util/calendar/CalendarSystem.*"], Cache, "Calendars are interned."),
    (
        &["jdk/internal/ref/CleanerImpl.cleanerImplAccess", "sun/security/provider/certpath/CertPathHelper.*"],
        Memo,
        "As `SharedSecrets`.",
    ),
    (&["sun/nio/cs/StandardCharsets.*"], Cache, "Look-ups of fixed charsets."),
    (
        &["sun/nio/cs/EUC_*", "sun/nio/cs/HKSCS*", "sun/nio/cs/Big5*", "sun/nio/cs/JIS_X_*"],
        Stable,
        "Tables of characters.",
    ),
    (&["java/lang/ClassLoader$ParallelLoaders.*"], Cache, "Each loader class registers itself, after its superclass."),
    (
        &["java/util/Locale.CONSTANT_LOCALES", "java/util/Locale$LocaleCache.*", "sun/util/locale/BaseLocale*"],
        Cache,
        "Locales are interned.",
    ),
    (&["java/math/BigInteger.powerCache", "java/math/BigDecimal.BIG_TEN_POWERS_TABLE"], Cache, "Tables that grow."),
    (&["java/nio/charset/Charset.cache*"], Cache, "The latest look-ups."),
    (
        &["java/time/ZoneOffset.*", "java/time/format/DecimalStyle.CACHE", "java/time/temporal/WeekFields.CACHE"],
        Cache,
        "Values are interned.",
    ),
    (
        &[
            "java/math/BigInteger.*",
            "java/math/BigDecimal.*",
            "java/util/regex/Pattern.*",
            "java/util/regex/Pattern$*",
            "java/util/Locale.baseLocale",
            "java/util/Locale.localeExtensions",
            "java/util/EnumSet.universe",
            "java/util/EnumMap.keyUniverse",
            "java/nio/charset/Charset.aliases",
            "java/time/format/DateTimeFormatter.*",
            "java/time/format/DateTimeFormatterBuilder$*",
            "java/lang/module/*",
            "jdk/internal/math/FDBigInteger.*",
        ],
        Stable,
        "Immutable once built, though not through final fields alone.",
    ),
    (
        &["jdk/internal/misc/VM.initLevel", "java/lang/System.bootLayer", "java/lang/ClassLoader.scl"],
        Stable,
        "Set by the boot.",
    ),
    (
        &["java/lang/Module.*", "java/lang/Module$*", "java/lang/WeakPairMap*", "java/lang/ModuleLayer.*"],
        Stable,
        "Access between modules only ever widens.",
    ),
    (&["java/lang/ClassLoader.classAssertionStatus"], Stable, "Assertions are chosen when building."),
];

/// Prefixes of the system properties that only tune the JDK. Its own code sees the values of the build.
const TUNING_PROPERTIES: &[(&[&str], &str)] = &[
    (&["jdk.module.", "jdk.system.module.", "jdk.boot.class.path."], "The module graph is fixed."),
    (
        &[
            "java.lang.invoke.",
            "jdk.invoke.",
            "jdk.internal.lambda.",
            "jdk.methodHandle.",
            "jdk.reflect.",
            "jdk.proxy.",
        ],
        "They steer the generation of classes, which the compiler does.",
    ),
    (&["sun.reflect.", "sun.misc.URLClassPath.", "jdk.net.URLClassPath."], "Debugging aids for class loading."),
    (&["java.security.debug", "java.security.auth.debug"], "Tracing is thousands of methods."),
    (
        &[
            "java.lang.Integer.IntegerCache.",
            "java.util.Arrays.useLegacyMergeSort",
            "org.openjdk.java.util.stream.tripwire",
            "java.locale.useOldISOCodes",
            "jdk.traceVirtualThreadLocals",
            "java.util.secureRandomSeed",
            "jdk.disableSerialConstructorChecks",
            "jdk.trackAllThreads",
            UNSAFE_ACCESS,
            "java.lang.ScopedValue.cacheSize",
            "jdk.nio.maxCachedBufferSize",
            "resource.bundle.debug",
            "locale.resources.debug",
            "jdk.internal.foreign.",
            "jdk.incubator.vector.",
        ],
        "Old switches in classes that nearly every program needs at once.",
    ),
];

const UNSAFE_ACCESS: &str = "sun.misc.unsafe.memory.access";

/// Classes whose initialisers count the processors only to decide how long a waiting thread spins.
pub const SPINNERS: [&str; 2] = ["java/util/concurrent/Phaser", "java/util/concurrent/LinkedTransferQueue$DualNode"];

pub fn sharing(program: &Program, field: &Field) -> Sharing {
    let holder = program.class(field.holder);
    if field.flags.contains(Flags::SET_AT_RUN_TIME) {
        return Sharing::RunTime;
    }
    if holder.is_platform() {
        let name = format!("{}.{}", holder.name, field.name);
        let matches =
            |pattern: &&str| pattern.strip_suffix('*').map_or(name == *pattern, |rest| name.starts_with(rest));
        match FIELDS.iter().find(|(patterns, ..)| patterns.iter().any(matches)) {
            Some((_, Mutable, _)) => {}
            Some(&(_, sharing, _)) => return sharing,
            // The annotations promise that such a field is only ever filled in, or may be emptied.
            None if field.flags.intersects(Flags::STABLE | Flags::RESET) => return Cache,
            None if is_hidden_table(field) => return Stable,
            None => {}
        }
    }
    if field.flags.contains(Flags::FINAL) { Sharing::Final } else { Mutable }
}

/// The JDK keeps constants in the static arrays that it does not publish.
fn is_hidden_table(field: &Field) -> bool {
    field.flags.contains(Flags::STATIC | Flags::FINAL)
        && !field.flags.intersects(Flags::PUBLIC | Flags::PROTECTED)
        && field.descriptor.starts_with('[')
}

/// Whether it is one of the classes that the JDK builds its data structures from.
pub fn is_container(class: &Class) -> bool {
    let packages = ["java/util", "java/util/concurrent", "java/util/concurrent/atomic", "java/util/concurrent/locks"];
    packages.contains(&class.package()) || ["java/lang/ref", "jdk/internal/util", "sun/util"].contains(&class.package())
}

/// Where the default differs from the JDK's. Its warning on the first use of `sun.misc.Unsafe` would defer every class
/// that takes a field's offset, and so keep those offsets from being constants.
pub fn tuning_default(key: &str) -> Option<&'static str> {
    (key == UNSAFE_ACCESS).then_some("allow")
}

pub fn is_tuning_property(key: &str) -> bool {
    TUNING_PROPERTIES.iter().flat_map(|row| row.0).any(|prefix| key.starts_with(prefix))
}
