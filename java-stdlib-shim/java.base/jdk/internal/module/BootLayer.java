package jdk.internal.module;

import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.lang.module.ResolvedModule;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import jdk.internal.access.SharedSecrets;
import jdk.internal.loader.BootLoader;
import jdk.internal.loader.BuiltinClassLoader;

/** Defines the boot layer at build time, from the descriptors that the JDK's linker precomputed. */
public final class BootLayer {
    private BootLayer() {}

    /** The compiler has resolved the modules already. */
    public static ModuleLayer define(String[] names) {
        SystemModules system = SystemModuleFinders.allSystemModules();
        Set<String> resolved = Set.of(names);
        Map<String, Set<String>> allReads = system.moduleReads();
        Map<String, Set<String>> reads = new HashMap<>();
        for (String name : names) {
            Set<String> read = new HashSet<>(allReads.get(name));
            read.retainAll(resolved);
            reads.put(name, read);
        }
        ModuleFinder finder = SystemModuleFinders.of(system);
        ModuleReference base = finder.find("java.base").orElseThrow();
        Modules.defineModule(null, base.descriptor(), base.location().orElseThrow());

        Configuration configuration = SharedSecrets.getJavaLangModuleAccess().newConfiguration(finder, reads);
        Function<String, ClassLoader> loaders = ModuleLoaderMap.mappingFunction(configuration);
        for (ResolvedModule module : configuration.modules()) {
            if (loaders.apply(module.name()) instanceof BuiltinClassLoader loader) {
                loader.loadModule(module.reference());
            } else {
                BootLoader.loadModule(module.reference());
            }
        }
        ModuleLayer layer = ModuleLayer.empty().defineModules(configuration, loaders);
        for (String name : ModuleLoaderMap.nativeAccessModules()) {
            SharedSecrets.getJavaLangAccess().addEnableNativeAccess(layer, name);
        }
        SharedSecrets.getJavaLangAccess().addEnableNativeAccess(Object.class.getModule());
        return layer;
    }
}
