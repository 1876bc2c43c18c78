package sun.util.locale.provider;

import java.util.spi.LocaleServiceProvider;

/** An adapter for a source of locale data that has no providers. */
final class EmptyLocaleAdapter extends AuxLocaleProviderAdapter {
    private final Type type;

    EmptyLocaleAdapter(Type type) {
        this.type = type;
    }

    @Override
    public Type getAdapterType() {
        return type;
    }

    @Override
    protected <P extends LocaleServiceProvider> P findInstalledProvider(Class<P> service) {
        return null;
    }
}
