package dev.tutti.docs;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// The class files of a compiled module.
record Library(ModuleDescriptor descriptor, List<ClassModel> classes) {
    static Library holding(Class<?> member) {
        try {
            return at(Path.of(
                    member.getProtectionDomain().getCodeSource().getLocation().toURI()));
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    static Library at(Path jarOrDirectory) {
        return read(ModuleFinder.of(jarOrDirectory).findAll().iterator().next(), _ -> true);
    }

    /// The classes of `module` whose paths are `wanted`.
    static Library read(ModuleReference module, Predicate<String> wanted) {
        try (ModuleReader reader = module.open()) {
            List<ClassModel> classes = new ArrayList<>();
            for (String name : reader.list().filter(wanted).toList()) {
                if (name.endsWith(".class") && !name.endsWith("-info.class")) {
                    try (InputStream in = reader.open(name).orElseThrow()) {
                        classes.add(ClassFile.of().parse(in.readAllBytes()));
                    }
                }
            }
            return new Library(module.descriptor(), classes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// The packages that are exported without qualification.
    Set<String> exported() {
        return descriptor.exports().stream()
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .collect(Collectors.toSet());
    }

    /// The public classes of those packages, nested ones included.
    List<ClassModel> publicTypes() {
        Set<String> exported = exported();
        Set<String> hidden = classes.stream()
                .filter(type -> (type.flags().flagsMask() & ClassFile.ACC_PUBLIC) == 0)
                .map(Library::nameOf)
                .collect(Collectors.toSet());
        return classes.stream()
                .filter(type -> exported.contains(packageOf(nameOf(type))))
                .filter(type -> !hidden.contains(nameOf(type)) && !hidden.contains(outermost(nameOf(type))))
                .toList();
    }

    static String nameOf(ClassModel type) {
        return type.thisClass().asInternalName().replace('/', '.');
    }

    static String packageOf(String className) {
        return className.substring(0, className.lastIndexOf('.'));
    }

    static String outermost(String className) {
        return className.split("\\$", 2)[0];
    }
}
