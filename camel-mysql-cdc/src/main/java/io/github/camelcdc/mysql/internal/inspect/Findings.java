package io.github.camelcdc.mysql.internal.inspect;

import io.github.camelcdc.mysql.internal.CaptureException;
import io.github.camelcdc.mysql.internal.UnavailableException;
import io.github.camelcdc.mysql.internal.sync.product.Loss;
import io.github.camelcdc.mysql.internal.sync.product.Problem;
import io.github.camelcdc.mysql.model.Finding;
import io.github.camelcdc.mysql.model.Finding.Severity;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects the findings about one server, each once. */
public final class Findings {
    /** A message whose fix is SQL ends with those statements, after "Run:". */
    private static final Pattern FIX = Pattern.compile("(?s)(.*?\\b[Rr]un:) (.*)");

    private static final Pattern NEXT_STATEMENT = Pattern.compile("; (?=GRANT |ALTER |CREATE |DROP |SET |REPLACE )");

    private final Finding.Side side;
    private final Set<Finding> found = new LinkedHashSet<>();

    Findings(Finding.Side side) {
        this.side = side;
    }

    Finding.Side side() {
        return side;
    }

    void problem(String message) {
        add(Severity.PROBLEM, message);
    }

    void risk(String message) {
        add(Severity.RISK, message);
    }

    /** Adds a problem if a start would be refused, and otherwise a risk. */
    void add(Problem problem) {
        add(problem.refused() ? Severity.PROBLEM : Severity.RISK, problem.text());
    }

    void loss(Loss loss) {
        add(Severity.LOSS, loss.kind() + ": " + loss.reason());
    }

    void difference(String message) {
        add(Severity.DIFFERENCE, message);
    }

    void note(String message) {
        add(Severity.NOTE, message);
    }

    void unreachable(CaptureException fault) {
        add(Severity.UNREACHABLE, String.valueOf(fault.getMessage()));
    }

    /** Runs one of a start's checks, and keeps its refusal as a problem. A lost connection is still thrown. */
    boolean passes(Runnable check) {
        try {
            check.run();
            return true;
        } catch (UnavailableException e) {
            throw e;
        } catch (CaptureException e) {
            problem(String.valueOf(e.getMessage()));
            return false;
        }
    }

    /** Throws the first problem, as a start would. */
    void requireNoProblem() {
        for (Finding finding : found) {
            if (finding.severity() == Severity.PROBLEM) {
                throw new CaptureException((finding.message() + ' ' + String.join("; ", finding.statements())).strip());
            }
        }
    }

    /** The gravest first. */
    List<Finding> list() {
        return found.stream().sorted(Comparator.comparing(Finding::severity)).toList();
    }

    private void add(Severity severity, String message) {
        Matcher fix = FIX.matcher(message);
        found.add(
                fix.matches()
                        ? new Finding(side, severity, fix.group(1), List.of(NEXT_STATEMENT.split(fix.group(2), -1)))
                        : new Finding(side, severity, message, List.of()));
    }
}
