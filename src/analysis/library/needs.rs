//! What the JDK's methods look up by name or read as data. To support another such place, add a row.

use rustc_hash::FxHashMap;

use self::Need::*;

#[derive(Clone, Copy)]
pub enum Need {
    /// A file of the JDK, by its path below `java.home`.
    HomeFile(&'static str),
    /// The resources of `java.base` whose paths contain this.
    BaseResources(&'static str),
    /// The resources of every other module whose code runs.
    ModuleResources,
    ClassPathResources,
    NumberSymbols,
    /// The locale data of this name, for every locale.
    LocaleBundles(&'static str),
    /// The resource bundles that string constants name.
    NamedBundles,
    /// The cryptographic algorithms of the application, and those that string constants name.
    NamedAlgorithms,
    Class(&'static str),
    Subclasses {
        of: &'static str,
        in_package: &'static str,
    },
    ApplicationSubtypes(&'static str),
}

const CHARSET: &str = "java/nio/charset/Charset";
const LOCALE_DATA: &str = "sun/util/resources/LocaleData";
const LOG_MANAGER: &str = "java/util/logging/LogManager";

/// A class, the name of a method, and what any reachable method of that name needs.
const ROWS: &[(&str, &str, &[Need])] = &[
    // Resources
    ("javaot/library/ClassPathResources", "find", &[ClassPathResources]),
    ("javaot/library/ModuleResources", "fileName", &[ModuleResources]),
    ("java/lang/CharacterName", "<init>", &[BaseResources("java/lang/uniName.dat")]),
    ("java/lang/ConditionalSpecialCasing", "isFinalCased", &[BaseResources("sun/text/resources/WordBreak")]),
    ("java/net/IDN", "<clinit>", &[BaseResources("sun/net/idn/")]),
    ("java/time/chrono/HijrahChronology", "readConfigProperties", &[BaseResources("java/time/chrono/")]),
    ("java/util/Currency", "initStatic", &[BaseResources("java/util/currency.data")]),
    ("jdk/internal/icu/impl/Norm2AllModes$NFCSingleton", "<clinit>", &[BaseResources("nfc.nrm")]),
    ("jdk/internal/icu/impl/Norm2AllModes$NFKCSingleton", "<clinit>", &[BaseResources("nfkc.nrm")]),
    ("jdk/internal/icu/impl/UBiDiProps", "<init>", &[BaseResources("ubidi.icu")]),
    ("jdk/internal/icu/impl/UCharacterProperty", "<init>", &[BaseResources("uprops.icu")]),
    ("sun/net/www/MimeTable", "load", &[BaseResources("sun/net/www/")]),
    ("java/util/ResourceBundle", "findBundle", &[NamedBundles, ApplicationSubtypes("java/util/ResourceBundle")]),
    // Charsets
    ("sun/nio/cs/StandardCharsets", "lookup", &[Subclasses { of: CHARSET, in_package: "sun/nio/cs" }]),
    ("sun/nio/cs/ext/AbstractCharsetProvider", "lookup", &[Subclasses { of: CHARSET, in_package: "sun/nio/cs/ext" }]),
    // Locales
    ("javaot/library/NumberSymbols", "readTable", &[NumberSymbols]),
    (LOCALE_DATA, "getBreakIteratorInfo", &[LocaleBundles("BreakIteratorInfo")]),
    (LOCALE_DATA, "getBreakIteratorResources", &[LocaleBundles("BreakIteratorResources")]),
    (LOCALE_DATA, "getCalendarData", &[LocaleBundles("CalendarData")]),
    (LOCALE_DATA, "getCollationData", &[LocaleBundles("CollationData")]),
    (LOCALE_DATA, "getCurrencyNames", &[LocaleBundles("CurrencyNames")]),
    (LOCALE_DATA, "getDateFormatData", &[LocaleBundles("FormatData")]),
    (LOCALE_DATA, "getLocaleNames", &[LocaleBundles("LocaleNames")]),
    (LOCALE_DATA, "getNumberFormatData", &[LocaleBundles("FormatData")]),
    (LOCALE_DATA, "getSupplementary", &[LocaleBundles("JavaTimeSupplementary")]),
    (LOCALE_DATA, "getTimeZoneNames", &[LocaleBundles("TimeZoneNames")]),
    (
        "sun/util/locale/provider/SPILocaleProviderAdapter",
        "findInstalledProvider",
        &[Subclasses {
            of: "sun/util/locale/provider/SPILocaleProviderAdapter$Delegate",
            in_package: "sun/util/locale/provider",
        }],
    ),
    // Calendars and time zones
    ("sun/util/calendar/CalendarSystem", "forName", &[Class("sun/util/calendar/JulianCalendar")]),
    ("sun/util/calendar/ZoneInfoFile", "loadTZDB", &[HomeFile("lib/tzdb.dat")]),
    ("java/time/zone/TzdbZoneRulesProvider", "<init>", &[HomeFile("lib/tzdb.dat")]),
    // Logging, whose configuration names classes
    (LOG_MANAGER, "initLogManager", &[ApplicationSubtypes(LOG_MANAGER)]),
    (
        LOG_MANAGER,
        "getConfigurationFileName",
        &[
            HomeFile("conf/logging.properties"),
            Subclasses { of: "java/util/logging/Handler", in_package: "java/util/logging" },
            Subclasses { of: "java/util/logging/Formatter", in_package: "java/util/logging" },
            ApplicationSubtypes("java/util/logging/Handler"),
            ApplicationSubtypes("java/util/logging/Formatter"),
            ApplicationSubtypes("java/util/logging/Filter"),
        ],
    ),
    // Networking
    ("sun/net/NetProperties", "loadDefaultProperties", &[HomeFile("conf/net.properties")]),
    ("java/net/URL", "lookupViaProperty", &[ApplicationSubtypes("java/net/URLStreamHandler")]),
    ("java/net/URLConnection", "lookupContentHandlerClassFor", &[Class("sun/net/www/content/text/plain")]),
    ("java/net/ProxySelector", "<clinit>", &[Class("sun/net/spi/DefaultProxySelector")]),
    (
        "jdk/internal/net/http/FilterFactory",
        "getFilterChain",
        &[Subclasses { of: "jdk/internal/net/http/HeaderFilter", in_package: "jdk/internal/net/http" }],
    ),
    // Security
    ("java/security/Security$SecPropLoader", "loadMaster", &[HomeFile("conf/security/java.security")]),
    ("java/security/Provider$Service", "getImplClass", &[NamedAlgorithms]),
    ("sun/security/util/DomainName$Rules", "getPubSuffixStream", &[HomeFile("lib/security/public_suffix_list.dat")]),
    ("sun/security/util/UntrustedCertificates", "<clinit>", &[HomeFile("lib/security/blocked.certs")]),
    (
        "javax/crypto/JceSecurity",
        "setupJurisdictionPolicies",
        &[
            HomeFile("conf/security/policy/unlimited/default_local.policy"),
            HomeFile("conf/security/policy/limited/default_local.policy"),
            HomeFile("conf/security/policy/limited/exempt_local.policy"),
        ],
    ),
    (
        "sun/security/util/KeyStoreDelegator",
        "engineLoad",
        &[Class("sun/security/provider/JavaKeyStore$JKS"), Class("sun/security/pkcs12/PKCS12KeyStore")],
    ),
    (
        "sun/security/x509/OIDMap",
        "getClass",
        &[Subclasses { of: "sun/security/x509/Extension", in_package: "sun/security/x509" }],
    ),
    ("javax/security/auth/login/Configuration", "getConfiguration", &[Class("sun/security/provider/ConfigFile")]),
    ("javax/security/auth/login/LoginContext", "invoke", &[ApplicationSubtypes("javax/security/auth/spi/LoginModule")]),
    // Beans
    (
        "java/beans/MetaData",
        "getPersistenceDelegate",
        &[Subclasses { of: "java/beans/PersistenceDelegate", in_package: "java/beans" }],
    ),
    (
        "com/sun/beans/decoder/DocumentHandler",
        "getElementHandler",
        &[Subclasses { of: "com/sun/beans/decoder/ElementHandler", in_package: "com/sun/beans/decoder" }],
    ),
    // Management
    ("javax/management/MBeanServerFactory", "newBuilder", &[Class("javax/management/MBeanServerBuilder")]),
    // XML
    (
        "com/sun/org/apache/xpath/internal/compiler/FunctionTable",
        "getFunction",
        &[Subclasses {
            of: "com/sun/org/apache/xpath/internal/functions/Function",
            in_package: "com/sun/org/apache/xpath/internal/functions",
        }],
    ),
    ("jdk/xml/internal/JdkXmlConfig", "loadConfig", &[HomeFile("conf/jaxp.properties")]),
    (
        "com/sun/org/apache/xml/internal/serializer/OutputPropertiesFactory",
        "getDefaultMethodProperties",
        &[Subclasses {
            of: "com/sun/org/apache/xml/internal/serializer/Serializer",
            in_package: "com/sun/org/apache/xml/internal/serializer",
        }],
    ),
];

/// The rows that have not been used yet.
pub struct Table(FxHashMap<(&'static str, &'static str), &'static [Need]>);

impl Default for Table {
    fn default() -> Table {
        Table(ROWS.iter().map(|&(class, method, needs)| ((class, method), needs)).collect())
    }
}

impl Table {
    pub fn take(&mut self, class: &'static str, method: &'static str) -> &'static [Need] {
        self.0.remove(&(class, method)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classpath::{ClassPath, Jdk};
    use crate::model::Program;

    #[test]
    fn rows_name_what_the_jdk_has() {
        let jdk = Jdk::find(None).unwrap();
        let program = Program::new(Box::leak(Box::new(ClassPath::open(&jdk, &[]).unwrap()))).unwrap();
        for &(class, name, needs) in ROWS {
            let methods = &program.class(program.platform_class(class)).methods;
            assert!(methods.iter().any(|&method| program.method(method).name == name), "{class}.{name}");
            for need in needs {
                match *need {
                    HomeFile(path) => assert!(jdk.home().join(path).is_file(), "{path}"),
                    Class(name) | ApplicationSubtypes(name) | Subclasses { of: name, .. } => {
                        assert!(program.load(name).is_ok(), "{name}");
                    }
                    _ => {}
                }
            }
        }
    }
}
