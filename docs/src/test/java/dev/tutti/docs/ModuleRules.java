package dev.tutti.docs;

import static dev.tutti.docs.Library.nameOf;
import static dev.tutti.docs.Library.outermost;
import static dev.tutti.docs.Library.packageOf;

import java.io.StringReader;
import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.NameAndTypeEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.module.ModuleFinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;

/// The checks behind the module rules of `architecture.md`. Each returns what breaks its rule.
final class ModuleRules {
    private static final Set<String> JDK_PACKAGES = ModuleFinder.ofSystem().findAll().stream()
            .flatMap(module -> module.descriptor().packages().stream())
            .collect(Collectors.toSet());
    private static final Pattern TYPE = Pattern.compile("L([\\w$]+(?:/[\\w$]+)+)[;<]");
    private static final Pattern PROJECT_PACKAGE = Pattern.compile("\\b(dev\\.tutti(?:\\.[a-z]\\w*)*)\\.[A-Z*]");
    private static final Pattern COMMENT_OR_STRING =
            Pattern.compile("(?s:\"\"\".*?\"\"\")|\"(?:[^\"\\\\\\n]|\\\\.)*+\"|'\\\\?.'|//.*");
    private static final Pattern PRINTS_OR_EXITS = Pattern.compile("java/lang/(System\\.(out|err|exit|console)\\b"
            + "|Runtime\\.(exit|halt)\\b|IO\\.|Thread\\.dumpStack).*"
            + "|java/io/FileDescriptor\\.(out|err)\\b.*|.*\\.printStackTrace \\(\\)V");
    private static final Pattern MUTABLE = Pattern.compile("java/util/concurrent/(?!TimeUnit).*"
            + "|java/util/(\\w*(Hash|Tree|Enum)(Map|Set)|(Array|Linked)List|ArrayDeque|PriorityQueue|BitSet|\\w*Random)"
            + "|java/lang/(\\w*ThreadLocal|ClassValue|StringBuilder)|java/nio/\\w*Buffer|org/(agrona|jctools)/.*");

    private ModuleRules() {}

    /// Uses from `from` of anything but the JDK, `from` itself and `allowed`. A name stands for a class or a package,
    /// and with `.*` also for the packages below it.
    static Set<String> forbiddenUses(Library library, String from, List<String> allowed) {
        Set<String> found = new TreeSet<>();
        List<ClassModel> users = library.classes().stream()
                .filter(type -> isIn(nameOf(type), from))
                .toList();
        if (users.isEmpty()) {
            found.add("there is no " + from);
        }
        for (ClassModel user : users) {
            usedBy(user)
                    .filter(used -> !JDK_PACKAGES.contains(packageOf(used)) && !isIn(used, from))
                    .filter(used -> allowed.stream().noneMatch(name -> isIn(used, name)))
                    .forEach(used -> found.add(outermost(nameOf(user)) + " uses " + outermost(used)));
        }
        return found;
    }

    /// The project's packages that `source` names, apart from the `allowed` ones.
    static Set<String> forbiddenPackages(String source, Predicate<String> allowed) {
        return PROJECT_PACKAGE
                .matcher(COMMENT_OR_STRING.matcher(source).replaceAll(""))
                .results()
                .map(match -> match.group(1))
                .filter(allowed.negate())
                .collect(Collectors.toSet());
    }

    /// The artifacts that a user of `pom` would get, apart from the `allowed` ones.
    static Set<String> forbiddenDependencies(String pom, Set<String> allowed) throws XPathExpressionException {
        XPath path = XPathFactory.newInstance().newXPath();
        String names = "/*/*[local-name()='dependencies']/*[not(*[local-name()='scope']='test')]"
                + "/*[local-name()='artifactId']";
        Set<String> found = new TreeSet<>();
        for (Node name : path.evaluateExpression(names, new InputSource(new StringReader(pom)), XPathNodes.class)) {
            found.add(name.getTextContent().strip());
        }
        found.removeAll(allowed);
        return found;
    }

    static Set<String> printingAndExits(Library library) {
        Set<String> found = new TreeSet<>();
        for (ClassModel type : library.classes()) {
            for (PoolEntry entry : type.constantPool()) {
                if (entry instanceof MemberRefEntry member) {
                    String name = member.owner().asInternalName() + "." + member.name();
                    if (PRINTS_OR_EXITS.matcher(name + " " + member.type()).matches()) {
                        found.add(nameOf(type) + " uses " + name);
                    }
                }
            }
        }
        return found;
    }

    /// Static fields that can be assigned, that hold one of the JDK's mutable objects, or that let other classes write
    /// an array.
    static Set<String> staticState(Library library) {
        Set<String> found = new TreeSet<>();
        for (ClassModel type : library.classes()) {
            Map<String, List<Instruction>> initialisers = initialisersOf(type);
            for (FieldModel field : type.fields()) {
                String name = field.fieldName().stringValue();
                int kind = field.flags().flagsMask() & (ClassFile.ACC_STATIC | ClassFile.ACC_SYNTHETIC);
                if (kind == ClassFile.ACC_STATIC && isMutable(field, initialisers.getOrDefault(name, List.of()))) {
                    found.add(nameOf(type) + "." + name);
                }
            }
        }
        return found;
    }

    /// Public top-level types that a star import could confuse with each other, or with one of `java.base`.
    static Set<String> ambiguousNames(List<Library> libraries) {
        Set<String> found = new TreeSet<>();
        Map<String, String> own = new HashMap<>();
        for (String name : topLevelNames(libraries)) {
            String other = own.put(simple(name), name);
            if (other != null) {
                found.add(name + " and " + other);
            }
        }
        Library base = Library.read(
                ModuleFinder.ofSystem().find("java.base").orElseThrow(),
                path -> own.containsKey(
                        path.substring(path.lastIndexOf('/') + 1).replace(".class", "")));
        topLevelNames(List.of(base)).forEach(name -> found.add(own.get(simple(name)) + " and " + name));
        return found;
    }

    /// Types that users cannot name, in the public members of those that they can, inherited members included.
    static Set<String> leaks(List<Library> libraries) {
        Map<String, ClassModel> all = libraries.stream()
                .flatMap(library -> library.classes().stream())
                .collect(Collectors.toMap(Library::nameOf, type -> type));
        Set<String> visible = libraries.stream()
                .flatMap(library -> library.publicTypes().stream())
                .map(Library::nameOf)
                .collect(Collectors.toSet());
        Set<String> found = new TreeSet<>();
        for (String name : visible) {
            for (ClassModel type = all.get(name); type != null; type = all.get(superclassOf(type))) {
                publicSignatures(type)
                        .flatMap(ModuleRules::typesIn)
                        .filter(used -> all.containsKey(used) ? !visible.contains(used) : isHelperLibrary(used))
                        .forEach(used -> found.add(name + " shows " + used));
            }
        }
        return found;
    }

    private static boolean isHelperLibrary(String className) {
        return Stream.of("org.agrona.*", "org.jctools.*", "com.fasterxml.*").anyMatch(name -> isIn(className, name));
    }

    private static boolean isIn(String className, String name) {
        return name.endsWith(".*")
                ? className.startsWith(name.substring(0, name.length() - 1))
                : packageOf(className).equals(name) || outermost(className).equals(name);
    }

    private static Stream<String> usedBy(ClassModel type) {
        List<String> descriptors = new ArrayList<>();
        for (PoolEntry entry : type.constantPool()) {
            if (entry instanceof ClassEntry used) {
                descriptors.add(used.asSymbol().descriptorString());
            } else if (entry instanceof NameAndTypeEntry member) {
                descriptors.add(member.type().stringValue());
            }
        }
        type.fields().forEach(field -> descriptors.add(signature(field, field.fieldType())));
        type.methods().forEach(method -> descriptors.add(signature(method, method.methodType())));
        return descriptors.stream().flatMap(ModuleRules::typesIn);
    }

    private static Stream<String> publicSignatures(ClassModel type) {
        int visible = ClassFile.ACC_PUBLIC | ClassFile.ACC_PROTECTED;
        return Stream.concat(
                type.fields().stream()
                        .filter(field -> (field.flags().flagsMask() & visible) != 0)
                        .map(field -> signature(field, field.fieldType())),
                type.methods().stream()
                        .filter(method -> (method.flags().flagsMask() & visible) != 0)
                        .map(method -> signature(method, method.methodType())));
    }

    private static String signature(AttributedElement member, CharSequence erased) {
        return member.findAttribute(Attributes.signature())
                .map(generic -> generic.signature().stringValue())
                .orElse(erased.toString());
    }

    private static Stream<String> typesIn(String signature) {
        return TYPE.matcher(signature).results().map(match -> match.group(1).replace('/', '.'));
    }

    private static String superclassOf(ClassModel type) {
        return type.superclass().orElseThrow().asInternalName().replace('/', '.');
    }

    private static List<String> topLevelNames(List<Library> libraries) {
        return libraries.stream()
                .flatMap(library -> library.publicTypes().stream())
                .map(Library::nameOf)
                .filter(name -> !name.contains("$"))
                .sorted()
                .toList();
    }

    private static String simple(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }

    /// For each static field, the instructions that compute its value.
    private static Map<String, List<Instruction>> initialisersOf(ClassModel type) {
        Map<String, List<Instruction>> initialisers = new HashMap<>();
        List<Instruction> since = new ArrayList<>();
        type.methods().stream()
                .filter(method -> method.methodName().equalsString("<clinit>"))
                .flatMap(method -> method.code().orElseThrow().elementStream())
                .forEach(element -> {
                    if (element instanceof FieldInstruction store && store.opcode() == Opcode.PUTSTATIC) {
                        initialisers.put(store.name().stringValue(), List.copyOf(since));
                        since.clear();
                    } else if (element instanceof Instruction instruction) {
                        since.add(instruction);
                    }
                });
        return initialisers;
    }

    private static boolean isMutable(FieldModel field, List<Instruction> initialiser) {
        int flags = field.flags().flagsMask();
        if ((flags & ClassFile.ACC_FINAL) == 0) {
            return true;
        }
        if (field.fieldTypeSymbol().isArray()) {
            boolean empty = initialiser.size() >= 2
                    && initialiser.get(initialiser.size() - 2).opcode() == Opcode.ICONST_0
                    && initialiser.getLast().opcode().name().endsWith("NEWARRAY");
            return !empty && (flags & ClassFile.ACC_PRIVATE) == 0;
        }
        String made = !initialiser.isEmpty() && initialiser.getLast() instanceof InvokeInstruction last
                ? last.owner().asInternalName()
                : "";
        String declared = field.fieldType().stringValue().replaceAll("^L|;$", "");
        return MUTABLE.matcher(made).matches() || MUTABLE.matcher(declared).matches();
    }
}
