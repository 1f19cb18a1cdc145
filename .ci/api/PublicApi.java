import com.sun.source.util.JavacTask;
import dev.tutti.cli.Commands;
import java.io.File;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.ToolProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/// Prints what users may rely on, one promise a line. Lines are worded so that a compatible change only adds lines, and
/// an incompatible one makes a line disappear: inherited members are listed under each type that has them, and what a
/// subclass must implement, or a command line must give, is one line.
///
/// The arguments are the jars or class folders of the libraries. Of one that is no module, the package
/// `dev.tutti.spark` is listed.
final class PublicApi {
    private static final Pattern ANNOTATION = Pattern.compile("@[\\w.]+ ");

    private final Set<String> lines = new TreeSet<>();
    private final Set<String> packages = new TreeSet<>(Set.of("dev.tutti.spark"));
    private final Elements elements;
    private final Types types;

    private PublicApi(String classPath) {
        var task = (JavacTask) ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, _ -> {}, List.of("-proc:none", "-cp", classPath), null, null);
        elements = task.getElements();
        types = task.getTypes();
    }

    public static void main(String[] libraries) {
        var api = new PublicApi(String.join(File.pathSeparator, libraries));
        for (String library : libraries) {
            ModuleFinder.of(Path.of(library)).findAll().forEach(module -> api.addModule(module.descriptor()));
        }
        for (String name : api.packages) {
            ElementFilter.typesIn(api.elements.getPackageElement(name).getEnclosedElements())
                    .forEach(api::addType);
        }
        api.addCommand(Commands.all().getCommandSpec());
        api.lines.forEach(System.out::println);
    }

    private void addModule(ModuleDescriptor module) {
        for (ModuleDescriptor.Exports export : module.exports()) {
            if (!export.isQualified()) {
                packages.add(export.source());
                lines.add("module " + module.name() + ": exports " + export.source());
            }
        }
        for (ModuleDescriptor.Requires required : module.requires()) {
            if (required.modifiers().contains(ModuleDescriptor.Requires.Modifier.TRANSITIVE)) {
                lines.add("module " + module.name() + ": requires transitive " + required.name());
            }
        }
    }

    private void addType(TypeElement type) {
        if (!isVisible(type)) {
            return;
        }
        add(type, access(type) + lower(type.getKind()) + " " + generics(type.getTypeParameters()));
        addSupertypes(type, type.asType());
        if (type.getKind() == ElementKind.RECORD) {
            add(type, "components " + type.getRecordComponents());
        }
        boolean open = isOpen(type);
        Set<String> abstractMethods = new TreeSet<>();
        for (Element member : members(type)) {
            if (member instanceof TypeElement nested) {
                if (type.equals(nested.getEnclosingElement())) {
                    addType(nested);
                }
            } else if (member instanceof ExecutableElement method) {
                String signature = signature(type, method);
                if (has(method, Modifier.ABSTRACT)) {
                    abstractMethods.add(signature);
                }
                if (isVisible(method)) {
                    boolean overridable = open && method.getKind() == ElementKind.METHOD
                            && !has(method, Modifier.FINAL) && !has(method, Modifier.STATIC);
                    add(type, access(method) + signature);
                    if (overridable) {
                        add(type, "may override " + signature);
                    }
                }
            } else if (member.getKind().isField() && isVisible(member)) {
                // Users' classes hold a copy of a constant's value.
                Object constant = ((VariableElement) member).getConstantValue();
                String value = constant == null ? "" : " = " + constant;
                add(type, access(member) + member.asType() + " " + member.getSimpleName() + value);
            }
        }
        if (open) {
            add(type, "a subtype must implement " + abstractMethods);
        }
    }

    /// Without those of the JDK's own types, which another JDK may add to, and those that are overridden.
    private List<Element> members(TypeElement type) {
        List<? extends Element> all = elements.getAllMembers(type);
        List<ExecutableElement> methods = ElementFilter.methodsIn(all);
        var members = new ArrayList<Element>(all);
        members.removeIf(member -> !member.getEnclosingElement().toString().startsWith("dev.tutti.")
                || isObjectMethod(member)
                || member instanceof ExecutableElement method
                        && methods.stream().anyMatch(other -> elements.overrides(other, method, type)));
        return members;
    }

    private static boolean isObjectMethod(Element member) {
        return Set.of("toString()", "hashCode()", "equals(java.lang.Object)").contains(plain(member.toString()));
    }

    private void addSupertypes(TypeElement type, TypeMirror from) {
        for (TypeMirror parent : types.directSupertypes(from)) {
            String name = parent.toString();
            if (isVisible(types.asElement(parent)) && !name.equals("java.lang.Object")) {
                add(type, "is a " + name);
            }
            if (name.startsWith("dev.tutti.")) {
                addSupertypes(type, parent);
            }
        }
    }

    private String signature(TypeElement owner, ExecutableElement method) {
        var seen = (ExecutableType) types.asMemberOf((DeclaredType) owner.asType(), method);
        String parameters = joined(seen.getParameterTypes().stream()).replace("...", "[]");
        if (method.isVarArgs()) {
            parameters = parameters.substring(0, parameters.length() - "[]".length()) + "...";
        }
        String checked = joined(seen.getThrownTypes().stream().filter(thrown -> !isUnchecked(thrown)));
        String name = method.getKind() == ElementKind.CONSTRUCTOR
                ? "new"
                : seen.getReturnType() + " " + method.getSimpleName();
        return generics(method.getTypeParameters()) + name + "(" + parameters + ")"
                + (checked.isEmpty() ? "" : " throws " + checked);
    }

    private boolean isUnchecked(TypeMirror thrown) {
        return Stream.of("java.lang.RuntimeException", "java.lang.Error")
                .anyMatch(root -> types.isSubtype(thrown, elements.getTypeElement(root).asType()));
    }

    private static boolean isOpen(TypeElement type) {
        return !has(type, Modifier.FINAL)
                && !has(type, Modifier.SEALED)
                && (type.getKind().isInterface()
                        || ElementFilter.constructorsIn(type.getEnclosedElements()).stream()
                                .anyMatch(PublicApi::isVisible));
    }

    private void add(TypeElement type, String promise) {
        lines.add(plain(type + ": " + promise).strip());
    }

    private void addCommand(CommandSpec command) {
        String name = command.qualifiedName() + ": ";
        Set<String> required = new TreeSet<>();
        for (var option : command.options()) {
            for (String flag : option.names()) {
                addArgument(name + flag, option);
            }
            if (option.required()) {
                required.add(option.longestName());
            }
        }
        for (var parameter : command.positionalParameters()) {
            addArgument(name + "argument " + parameter.index().min(), parameter);
            if (parameter.required()) {
                required.add("argument " + parameter.index().min());
            }
        }
        lines.add(name + "requires " + required);
        command.subcommands().values().forEach(inner -> addCommand(inner.getCommandSpec()));
    }

    private void addArgument(String name, ArgSpec argument) {
        lines.add(name + (argument.isOption() && argument.arity().min() > 0 ? " VALUE" : "")
                + (argument.isMultiValue() ? " ..." : ""));
        if (argument.completionCandidates() != null) {
            argument.completionCandidates().forEach(value -> lines.add(name + " accepts " + lower(value)));
        }
    }

    private static String generics(List<? extends TypeParameterElement> parameters) {
        return parameters.isEmpty()
                ? ""
                : "<" + joined(parameters.stream().map(each -> each + " extends " + each.getBounds())) + "> ";
    }

    private static String access(Element element) {
        return (has(element, Modifier.PROTECTED) ? "protected " : "") + (has(element, Modifier.STATIC) ? "static " : "");
    }

    private static boolean isVisible(Element element) {
        return has(element, Modifier.PUBLIC) || has(element, Modifier.PROTECTED);
    }

    private static boolean has(Element element, Modifier modifier) {
        return element.getModifiers().contains(modifier);
    }

    private static String plain(String text) {
        return ANNOTATION.matcher(text).replaceAll("").replaceAll("(?<!implement|components) \\[]", "[]");
    }

    private static String joined(Stream<?> items) {
        return items.map(Object::toString).collect(Collectors.joining(", "));
    }

    private static String lower(Object word) {
        return word.toString().toLowerCase(Locale.ROOT);
    }
}
