package java.security;

import javaot.patch.Patches;

/** Names the private type for {@link SecurityPropertiesPatch}. */
@Patches("java.security.Security$SecPropLoader$LoadingMode")
final class PropertiesModePatch {}
