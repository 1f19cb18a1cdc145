package dev.tutti.cli.job;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/// A program in source form. As with `java FILE.java`, the file's name need not be its class's, and classes that it
/// lacks are looked for in the source tree around it.
final class SourceFile extends SimpleJavaFileObject {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final Path path;
    private final String text;

    private SourceFile(Path path) throws IOException {
        super(path.toUri(), Kind.SOURCE);
        this.path = path;
        String content = new String(Files.readAllBytes(path), StandardCharsets.UTF_8);
        this.text = content.startsWith(BYTE_ORDER_MARK) ? content.substring(1) : content;
    }

    /// Compiles `path` into `classes`, and returns the name of its first class, or of the one named as the file is.
    static String compile(Path path, String classPath, Path classes) throws IOException {
        if (!Files.isRegularFile(path)) {
            throw new NoSuchFileException(path.toString());
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new JobFailedException("running " + path + " needs a JDK, and this Java has no compiler");
        }
        var source = new SourceFile(path);
        var parser = (JavacTask) compiler.getTask(null, null, _ -> {}, List.of("-proc:none"), null, List.of(source));
        CompilationUnitTree unit = parser.parse().iterator().next();
        String packageName =
                unit.getPackageName() == null ? "" : unit.getPackageName().toString();
        List<String> options = List.of(
                "-proc:none",
                "-g",
                "-Xprefer:source",
                "--class-path=" + classPath,
                "--source-path=" + source.root(packageName),
                "-d",
                classes.toString());
        try (var files = new WithoutModules(compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8))) {
            if (!compiler.getTask(null, files, null, options, null, List.of(source))
                    .call()) {
                throw new JobFailedException(path + " does not compile");
            }
        }
        return (packageName.isEmpty() ? "" : packageName + ".") + source.mainClass(unit, classes, packageName);
    }

    private String mainClass(CompilationUnitTree unit, Path classes, String packageName) {
        String fileName = path.getFileName().toString();
        String stem = fileName.substring(0, fileName.length() - Kind.SOURCE.extension.length());
        if (Files.exists(classes.resolve(packageName.replace('.', '/')).resolve(stem + Kind.CLASS.extension))) {
            return stem;
        }
        return unit.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(type -> ((ClassTree) type).getSimpleName().toString())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(path + " declares no class and no main method"));
    }

    /// The top of the source tree if the folders match the package, and otherwise the file's own folder.
    private Path root(String packageName) {
        Path folder = path.toAbsolutePath().normalize().resolveSibling("");
        Path suffix = Path.of(packageName.replace('.', '/'));
        return !packageName.isEmpty() && folder.endsWith(suffix)
                ? folder.resolve("../".repeat(suffix.getNameCount())).normalize()
                : folder;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    @Override
    public String getName() {
        return path.toString();
    }

    @Override
    public boolean isNameCompatible(String simpleName, JavaFileObject.Kind kind) {
        return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }

    /// Hides the source tree's `module-info.java`, since the ranks run on the class path.
    private static final class WithoutModules extends ForwardingJavaFileManager<JavaFileManager> {
        WithoutModules(JavaFileManager files) {
            super(files);
        }

        @Override
        public @Nullable JavaFileObject getJavaFileForInput(Location location, String name, JavaFileObject.Kind kind)
                throws IOException {
            boolean hidden = location == StandardLocation.SOURCE_PATH && name.equals("module-info");
            return hidden ? null : super.getJavaFileForInput(location, name, kind);
        }
    }
}
