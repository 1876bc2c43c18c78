package java.lang.invoke;

import javaot.patch.Patches;
import javaot.patch.Replace;
import javaot.patch.Shadow;

/** Keeps the JDK from building lambda forms and species of its own, so that every form is a {@link Behavior}. */
@Patches("java.lang.invoke.LambdaForm")
abstract class FormPatch {
    static final String WHY = "The JDK builds a lambda form here, and generates a class for it.";

    @Shadow
    FormPatch(int arity, int result, boolean forceInline, MethodHandle customized, LambdaForm.Name[] names,
            LambdaForm.Kind kind) {}

    @Replace(name = "<clinit>", why = WHY)
    private static void initialize() {}

    @Replace(why = WHY)
    void prepare() {}

    @Replace(why = "Only the JDK's compiled forms are specialised for one handle.")
    LambdaForm uncustomize() {
        return (LambdaForm) (Object) this;
    }

    @Replace(why = "A behaviour has no names to compare.")
    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    @Replace(why = "A behaviour has no names to hash.")
    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    @Replace(why = "A behaviour has no names to show.")
    String debugString(int indentLevel) {
        return getClass().getName();
    }

    @Patches("java.lang.invoke.BoundMethodHandle")
    static final class Bound {
        @Replace(name = "<clinit>", why = "It sets up the generator of species.")
        private static void initialize() {}

        @Replace(why = WHY)
        static BoundMethodHandle makeReinvoker(MethodHandle target) {
            return Behavior.of(target).withType(target.type());
        }

        @Replace(why = "The JDK measures the lambda form.")
        BoundMethodHandle rebind() {
            return (BoundMethodHandle) (Object) this;
        }

        @Replace(why = WHY)
        BoundMethodHandle bindArgumentL(int position, Object value) {
            return Combinators.insert((MethodHandle) (Object) this, position, value);
        }
    }

    @Patches("java.lang.invoke.DelegatingMethodHandle")
    static final class Delegating {
        @Replace(name = "<clinit>", why = WHY)
        private static void initialize() {}

        @Replace(why = WHY)
        private static LambdaForm chooseDelegatingForm(MethodHandle target) {
            return target.form;
        }
    }

    @Patches("java.lang.invoke.DirectMethodHandle")
    static final class Direct {
        @Replace(why = WHY)
        private static LambdaForm preparedLambdaForm(MemberName member, boolean checksReceiver) {
            return Members.call(member).asForm();
        }

        @Replace(why = WHY)
        private static LambdaForm preparedFieldLambdaForm(MemberName member) {
            return Members.access(member).asForm();
        }
    }
}
