//! What the shim reads from Klasses.

use javaot_abi::klass::flags;

use super::natives;
use crate::klass::Klass;
use crate::object::Object;

natives! {
    pure "javaot/runtime/Klasses.mirror(I)Ljava/lang/Class;" fn mirror(klass: Option<Klass>) -> Option<Object> {
        klass?.mirror()
    }

    pure "javaot/runtime/Klasses.isSubtype(II)Z" fn is_subtype(subtype: Klass, supertype: Klass) -> i32 {
        subtype.is_subtype_of(supertype).into()
    }

    pure "javaot/runtime/Klasses.isHidden(I)Z" fn is_hidden(klass: Klass) -> i32 {
        klass.is(flags::HIDDEN).into()
    }

    pure "javaot/runtime/Klasses.superclass(I)I" fn superclass(klass: Klass) -> u32 {
        klass.superclass
    }

    pure "javaot/runtime/Klasses.interfaces(I)I" fn interfaces(klass: Klass) -> u32 {
        klass.interfaces
    }

    pure "javaot/runtime/Klasses.name(I)I" fn name(klass: Klass) -> u32 {
        klass.name
    }

    pure "javaot/runtime/Klasses.sourceFile(I)I" fn source_file(klass: Klass) -> u32 {
        klass.source_file
    }

    pure "javaot/runtime/Klasses.initializer(I)I" fn initializer(klass: Klass) -> u32 {
        klass.initializer
    }

    pure "javaot/runtime/Klasses.interfaceRow(I)I" fn interface_row(klass: Klass) -> u32 {
        klass.itable
    }

    pure "javaot/runtime/Klasses.metadata(I)I" fn metadata(klass: Klass) -> u32 {
        klass.metadata
    }

    pure "javaot/runtime/Klasses.elementSize(I)I" fn element_size(array: Klass) -> u32 {
        1 << array.size
    }

    pure "javaot/runtime/Klasses.arrayInImage(I)I" fn array_in_image(component: Klass) -> u32 {
        component.array
    }

    leaf "javaot/runtime/Klasses.makeArray(I)I" fn make_array(component: Klass) -> Option<Klass> {
        crate::made_klasses::make_array(component)
    }

    leaf "javaot/runtime/Klasses.makeSubclass(I[I[IZ)I"
    fn make_subclass(parent: Klass, interfaces: Object, entries: Object, is_hidden: i32) -> Option<Klass> {
        // SAFETY: the shim passes an array of Klasses, and one of words.
        let (interfaces, entries) = unsafe { (interfaces.elements::<Klass>(), entries.elements::<u32>()) };
        crate::made_klasses::make_subclass(parent, interfaces, entries.as_chunks().0, is_hidden != 0)
    }

    pure "javaot/runtime/Klasses.hasInstances(I)Z" fn has_instances(klass: Klass) -> i32 {
        klass.is(flags::INSTANTIATED).into()
    }
}
