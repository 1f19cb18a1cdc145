package dev.tutti.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import javax.xml.xpath.XPathExpressionException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Shows that each of the [ModuleRules] finds what breaks it, and nothing else, in a module that breaks them all.
class BrokenRulesTest {
    private static final Map<String, String> SOURCES = Map.of(
            "module-info", "module broken { exports a.open; exports a.other; exports a.inner to java.xml; }",
            "Secret", "package a.inner; public class Secret { public static class Part {} }",
            "Flow", "package a.inner; public class Flow {}",
            "Clock", "package a.open; public class Clock { public java.util.List<a.inner.Secret.Part> parts; }",
            "Base", "package a.open; class Base { public Base self() { return this; } }",
            "Twin", "package a.open; public class Twin extends Base { Object o = new a.inner.Flow(); }",
            "other/Twin", "package a.other; public class Twin {}",
            "Noisy", """
                    package a.other;
                    import java.util.*;
                    class Noisy {
                        static int counter;
                        static final List<String> NAMES = new ArrayList<>();
                        static final ThreadLocal<String> LOCAL = ThreadLocal.withInitial(String::new);
                        static final int[] TABLE = {1};
                        static final int[] NONE = {};
                        static final List<String> FIXED = List.of("a");
                        void run(Exception e) {
                            System.err.println();
                            IO.println();
                            e.printStackTrace();
                            java.util.function.IntConsumer exit = System::exit;
                            Runtime.getRuntime().halt((int) System.nanoTime());
                        }
                    }""");

    @TempDir
    static Path folder;

    @BeforeAll
    static void compile() throws IOException {
        List<String> arguments =
                new ArrayList<>(List.of("-d", folder.resolve("classes").toString()));
        for (var source : SOURCES.entrySet()) {
            Path file = folder.resolve(source.getKey() + ".java");
            Files.createDirectories(file.getParent());
            arguments.add(Files.writeString(file, source.getValue()).toString());
        }
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertEquals(0, javac.run(System.out, System.err, arguments.toArray(String[]::new)));
    }

    private static Library broken() {
        return Library.at(folder.resolve("classes"));
    }

    @Test
    void uses() {
        assertEquals(
                Set.of("a.open.Clock uses a.inner.Secret", "a.open.Twin uses a.inner.Flow"),
                ModuleRules.forbiddenUses(broken(), "a.open", List.of("a.other", "a")));
        assertEquals(
                Set.of("a.open.Twin uses a.inner.Flow"),
                ModuleRules.forbiddenUses(broken(), "a.open", List.of("a.inner.Secret")));
        assertEquals(Set.of("there is no a.renamed"), ModuleRules.forbiddenUses(broken(), "a.renamed", List.of()));
    }

    @Test
    void packagesInSource() {
        String source = """
                import dev.tutti.Tutti;
                import static dev.tutti.core.engine.Engine.ANY;
                import dev.tutti.transports.shm.*;
                // dev.tutti.comment.Only
                class A { char q = '"'; dev.tutti.core.memory.View v; String s = "dev.tutti.text.Only"; }
                """;
        assertEquals(
                Set.of("dev.tutti.core.engine", "dev.tutti.transports.shm", "dev.tutti.core.memory"),
                ModuleRules.forbiddenPackages(source, "dev.tutti"::equals));
    }

    @Test
    void dependencies() throws XPathExpressionException {
        String pom = """
                <project xmlns="http://maven.apache.org/POM/4.0.0"><dependencies>
                  <dependency><artifactId>agrona</artifactId></dependency>
                  <dependency><artifactId>guava</artifactId></dependency>
                  <dependency><artifactId>slf4j-api</artifactId><scope>runtime</scope></dependency>
                  <dependency><artifactId>jqwik</artifactId><scope>test</scope></dependency>
                </dependencies></project>
                """;
        assertEquals(Set.of("guava", "slf4j-api"), ModuleRules.forbiddenDependencies(pom, Set.of("agrona")));
    }

    @Test
    void printingAndExits() {
        assertEquals(
                Set.of(
                        "a.other.Noisy uses java/lang/System.err",
                        "a.other.Noisy uses java/lang/IO.println",
                        "a.other.Noisy uses java/lang/Exception.printStackTrace",
                        "a.other.Noisy uses java/lang/System.exit",
                        "a.other.Noisy uses java/lang/Runtime.halt"),
                ModuleRules.printingAndExits(broken()));
    }

    @Test
    void staticState() {
        assertEquals(
                Set.of("a.other.Noisy.counter", "a.other.Noisy.NAMES", "a.other.Noisy.LOCAL", "a.other.Noisy.TABLE"),
                ModuleRules.staticState(broken()));
    }

    @Test
    void names() {
        assertEquals(
                Set.of("a.open.Clock and java.time.Clock", "a.other.Twin and a.open.Twin"),
                ModuleRules.ambiguousNames(List.of(broken())));
    }

    @Test
    void leaks() {
        assertEquals(
                Set.of("a.open.Clock shows a.inner.Secret$Part", "a.open.Twin shows a.open.Base"),
                ModuleRules.leaks(List.of(broken())));
    }
}
