//! Keeps the handlers of the URL protocols that the JDK finds by name.
//!
//! They bring in HTTP and TLS. `java.base` makes URLs for resources, jars and devices in many places, and those need
//! none of them, so they are kept only for URLs from elsewhere.

use super::arguments::Calls;
use super::{expose_named, reachable_methods};
use crate::analysis::{Analysis, Cause};
use crate::model::MethodId;

const PROTOCOLS: [&str; 5] = ["ftp", "http", "https", "jmod", "mailto"];
const URL_MAKERS: [(&str, &str); 4] =
    [("java/net/URL", "<init>"), ("java/net/URL", "of"), ("java/net/URL", "readObject"), ("java/net/URI", "toURL")];

/// The packages of `java.base` that make `http` URLs: for revocation lists, and as the place of a provider with none.
const HTTP_USERS: [&str; 2] = ["sun/security/provider/certpath", "javax/crypto"];

/// A method that may make a URL that leads anywhere.
pub fn foreign_url_maker(analysis: &Analysis, calls: &Calls) -> Option<MethodId> {
    let program = analysis.program;
    let base = program.classpath.find_module("java.base");
    let may_name_network = |&caller: &MethodId| {
        let class = program.class(program.method(caller).holder);
        let is_shim = class.name.starts_with("javaot/");
        HTTP_USERS.contains(&class.package())
            || !is_shim && program.classpath.module_of_package(class.package()) != base
    };
    let mut makers = URL_MAKERS.iter().flat_map(|(class, name)| reachable_methods(analysis, class, name));
    makers.find_map(|maker| match analysis.world.entry_points.contains(&maker) {
        true => Some(maker),
        false => calls.sites(analysis, maker).into_iter().map(|(caller, _)| caller).find(may_name_network),
    })
}

pub fn keep_handlers(analysis: &mut Analysis, calls: &Calls) {
    let Some(user) = foreign_url_maker(analysis, calls) else { return };
    for protocol in PROTOCOLS {
        expose_named(analysis, &format!("sun/net/www/protocol/{protocol}/Handler"), Cause::LookUp(user));
    }
}
