package dev.tutti.docs;

import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import dev.tutti.algorithms.Catalogue;
import dev.tutti.algorithms.CatalogueEntry;
import dev.tutti.core.schedule.Collective;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// Keeps the tables of `algorithms.md` equal to the catalogue. The text above them is written by hand.
class CataloguePageTest {
    private static final Path PAGE = Path.of("algorithms.md");
    private static final String UPDATE = "TUTTI_UPDATE_DOCS";
    private static final String MARKER = "<!-- CataloguePageTest writes the rest when " + UPDATE + " is set. -->";

    @Test
    void theTablesAreCurrent() throws IOException {
        String page = Files.readString(PAGE);
        String current = page.substring(0, page.indexOf(MARKER)) + MARKER + "\n\n" + tables(Catalogue.standard());
        if (System.getenv(UPDATE) != null) {
            Files.writeString(PAGE, current);
        }
        assertLinesMatch(
                current.lines(),
                Files.readString(PAGE).lines(),
                "algorithms.md is out of date; run this test with " + UPDATE + "=1 in the environment");
    }

    private static String tables(Catalogue catalogue) {
        var text = new StringBuilder(Arrays.stream(Collective.values())
                .map(collective -> "[" + collective + "](#" + collective + ")")
                .collect(Collectors.joining(", ", "", "\n")));
        for (Collective collective : Collective.values()) {
            text.append("\n## ").append(collective).append("\n\n");
            text.append("| Name | Family | Communicator | Needs | Parameters | What it does |\n");
            text.append("|---|---|---|---|---|---|\n");
            catalogue.entries(collective).stream()
                    .filter(entry -> !entry.family().equals("user")) // Providers on the class path are not Tutti's.
                    .forEach(entry -> text.append(row(entry)));
        }
        return text.toString();
    }

    private static String row(CatalogueEntry entry) {
        String parameters = entry.parameters().entrySet().stream()
                .map(parameter -> "`" + parameter.getKey() + "=" + parameter.getValue() + "`")
                .collect(Collectors.joining(", "));
        return "| `%s` | %s | %s | %s | %s | %s |\n"
                .formatted(
                        entry.name(),
                        entry.family(),
                        entry.comm(),
                        String.join(", ", entry.needs()),
                        parameters,
                        entry.description().replaceAll("[|*<]", "\\\\$0"));
    }
}
