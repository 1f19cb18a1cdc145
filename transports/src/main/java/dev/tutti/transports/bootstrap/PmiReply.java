package dev.tutti.transports.bootstrap;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/// One line from a PMI-1 server: `cmd=NAME`, then `key=value` pairs, with spaces between them.
record PmiReply(String line, Map<String, String> fields) {
    private static final Pattern SPACES = Pattern.compile("\\s+");

    static PmiReply parse(String line) throws ProtocolException {
        Map<String, String> fields = new HashMap<>();
        // A word with no key continues a message, which is only ever shown as part of the line.
        SPACES.splitAsStream(line).filter(word -> word.indexOf('=') > 0).forEach(word -> {
            int equals = word.indexOf('=');
            fields.putIfAbsent(word.substring(0, equals), word.substring(equals + 1));
        });
        PmiReply reply = new PmiReply(line, fields);
        var _ = reply.text("cmd");
        return reply;
    }

    /// Servers leave the return code out of some replies that cannot fail.
    boolean succeeded() {
        return fields.getOrDefault("rc", "0").equals("0");
    }

    String text(String key) throws ProtocolException {
        String value = fields.get(key);
        if (value == null) {
            throw unexpected("a reply with " + key);
        }
        return value;
    }

    int number(String key, int least, int most) throws ProtocolException {
        String text = text(key);
        long value = text.matches("\\d{1,10}") ? Long.parseLong(text) : -1;
        if (value < least || value > most) {
            throw unexpected(key + " within " + least + ".." + most);
        }
        return (int) value;
    }

    ProtocolException unexpected(String wanted) {
        return new ProtocolException("expected " + wanted + ", but got '" + line + "'");
    }
}
