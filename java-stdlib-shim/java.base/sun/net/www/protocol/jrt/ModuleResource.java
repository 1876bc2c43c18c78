package sun.net.www.protocol.jrt;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URL;
import javaot.library.ModuleResources;
import jdk.internal.loader.Resource;

/** What a {@code jrt:} connection reads. */
final class ModuleResource extends Resource {
    private final String module;
    private final String name;
    private final byte[] contents;

    ModuleResource(String module, String name, byte[] contents) {
        this.module = module;
        this.name = name;
        this.contents = contents;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public URL getURL() {
        return ModuleResources.url(module, name);
    }

    /** No class is defined from it. */
    @Override
    public URL getCodeSourceURL() {
        return null;
    }

    @Override
    public InputStream getInputStream() {
        return new ByteArrayInputStream(contents);
    }

    @Override
    public int getContentLength() {
        return contents.length;
    }
}
