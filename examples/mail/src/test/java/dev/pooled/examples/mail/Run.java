package dev.pooled.examples.mail;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Map;

/** The outcome of one run of the command line. */
record Run(int status, String out, String err) {
    static Run of(Map<String, String> environment, String arguments) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        String[] args = arguments.isEmpty() ? new String[0] : arguments.split(" ");
        int status = MailExample.run(environment, new PrintStream(out), new PrintStream(err), args);
        return new Run(status, out.toString(Charset.defaultCharset()), err.toString(Charset.defaultCharset()));
    }
}
