package java.lang.ref;

import javaot.patch.Implement;
import javaot.patch.Patches;

@Patches("java.lang.ref.PhantomReference")
final class PhantomReferencePatch {
    private PhantomReferencePatch() {}

    @Implement
    private boolean refersTo0(Object object) {
        return ((ReferencePatch) (Object) this).referent == object;
    }

    @Implement
    private void clear0() {
        ((ReferencePatch) (Object) this).referent = null;
    }
}
