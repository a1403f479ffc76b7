package io.github.camelcdc.mysql;

import io.github.camelcdc.mysql.internal.capture.delivery.UnsuitableBodyException;
import io.github.camelcdc.mysql.internal.event.Event;
import io.github.camelcdc.mysql.internal.event.JsonBodies;
import io.github.camelcdc.mysql.internal.event.Operation;
import io.github.camelcdc.mysql.internal.event.TableView;
import io.github.camelcdc.mysql.internal.mapping.MappingException;
import io.github.camelcdc.mysql.internal.mapping.RowMapper;
import io.github.camelcdc.mysql.model.ChangeEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.CamelExchangeException;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.ExpressionEvaluationException;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.NoTypeConversionAvailableException;
import org.apache.camel.RuntimeExchangeException;
import org.apache.camel.spi.BeanIntrospection;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.util.StringHelper;
import org.jspecify.annotations.Nullable;

/**
 * Tells a step that can never take the capture's body from a sink that is down, and says what to change.
 *
 * <p>Other components are not on our class path, so their errors are recognized by their text. An error that is not
 * recognized, or is about a body that a step has made, is an ordinary failure.
 */
final class BodyFailures {
    private static final String SQL_MISSES = "Cannot find key [";
    private static final String SPLIT = "put .split(body()) before that step, or leave batchSize and batchBy unset";

    private final Exchange exchange;
    private final List<Event> events;

    private BodyFailures(Exchange exchange, List<Event> events) {
        this.exchange = exchange;
        this.events = events;
    }

    /** Returns an {@link UnsuitableBodyException}, or else the failure as it is. */
    static Throwable explain(Throwable failure, Exchange exchange, List<Event> events) {
        BodyFailures failures = new BodyFailures(exchange, events);
        String explanation = failures.firstExplanationOf(failure);
        // If a step of onException fails, Camel attaches the failure that it was handling, which a retry may get past.
        boolean permanent = causesOf(failure).stream()
                .flatMap(cause -> Stream.of(cause.getSuppressed()))
                .allMatch(earlier -> failures.firstExplanationOf(earlier) != null);
        return explanation != null && permanent ? new UnsuitableBodyException(explanation, failure) : failure;
    }

    private @Nullable String firstExplanationOf(Throwable failure) {
        return causesOf(failure).stream()
                .map(this::explanationOf)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static List<Throwable> causesOf(Throwable failure) {
        List<Throwable> causes = new ArrayList<>();
        for (Throwable cause = failure; cause != null && !causes.contains(cause); cause = cause.getCause()) {
            causes.add(cause);
        }
        return causes;
    }

    private @Nullable String explanationOf(Throwable cause) {
        String text = String.valueOf(cause.getMessage());
        if (cause instanceof MappingException) {
            if (events.stream().anyMatch(BodyFailures::hasOnlyItsKey)) {
                return text + ". A DELETE that the server logged without its row has only the key: set"
                        + " binlog_row_image=FULL, and handle such a DELETE by its key";
            }
            return withoutWholeRow() == null ? text : text + ". " + filterAdvice();
        }
        if (cause instanceof NoTypeConversionAvailableException missing && isAsSent(missing.getValue())) {
            return "The body cannot be converted to " + missing.getToType().getName() + ". "
                    + conversionAdvice(missing.getValue(), missing.getToType());
        }
        if (cause instanceof InvalidPayloadException && isAsSent(null) && bodyAt(cause) == null) {
            return "A step needs a body. " + filterAdvice();
        }
        if (text.contains("Cannot write null body") && isAsSent(null)) {
            return "A file needs a body. Set outputFormat=json, in which every event has one. Otherwise: "
                    + filterAdvice();
        }
        if (text.startsWith("Can't convert value of class " + ChangeEvent.class.getName())) {
            return "Kafka's serializer cannot write the ChangeEvents of a batch. Set outputFormat=json, or " + SPLIT;
        }
        if (!isAsSent(bodyAt(cause))) {
            return null;
        }
        if (bodyAt(cause) instanceof List<?> batch && !batch.isEmpty() && isMiscast(batch.get(0), cause, text)) {
            return "A step takes the batch as a list or an array of another class. Ask for ChangeEvent[] and call"
                    + " afterAs() on each, or " + SPLIT;
        }
        if (bodyAt(cause) == null && text.startsWith("Cannot invoke \"" + ChangeEvent.class.getName() + '.')) {
            return "Camel gives a bean null for an event without a body. Put .setBody(bodyAs(ChangeEvent.class)) before the bean";
        }
        if (text.startsWith("Can't infer the SQL type to use for an instance of java.time.")) {
            return "PostgreSQL's driver cannot bind the Instant of a TIMESTAMP or the Duration of a TIME. Convert the row to a"
                    + " record with an OffsetDateTime or a LocalTime, and write the parameter as :#${body.name}";
        }
        return explanationOfLookUp(cause, text);
    }

    /** Camel gives a batch to a {@code List<Order>} or an {@code Order[]} without converting its elements. */
    private static boolean isMiscast(@Nullable Object element, Throwable cause, String text) {
        String name = element == null ? "" : element.getClass().getName();
        return (cause instanceof ArrayStoreException && text.equals(name))
                || (cause instanceof ClassCastException && text.startsWith("class " + name + " cannot be cast"));
    }

    /** Explains why camel-sql or camel-jsonpath has not found a value in the body. */
    private @Nullable String explanationOfLookUp(Throwable cause, String text) {
        Object body = bodyAt(cause);
        boolean sql = text.startsWith(SQL_MISSES) && canBeColumn(StringHelper.between(text, SQL_MISSES, "]"));
        boolean jsonPath =
                cause instanceof ExpressionEvaluationException failed && isJsonPathOnBody(failed.getExpression());
        if (!sql && !jsonPath) {
            return null;
        }
        String advice;
        if (sql && SentTexts.of(exchange) != null) {
            advice = "Set outputFormat=map, since sql: takes its named parameters from a map";
        } else if (withoutWholeRow() != null) {
            advice = filterAdvice();
        } else if (body instanceof List) {
            advice = "The body is a batch: " + (sql ? "set batch=true on sql:, or " : "") + SPLIT;
        } else if (sql) {
            advice = "Name each parameter exactly as its column, and set batch=true only if the capture sends batches";
        } else {
            advice =
                    "Check the path, or set suppressExceptions on jsonpath. To filter by a date, set outputFormat=json";
        }
        // jsonpath's message can hold a value, which must not be logged.
        return (sql ? text : "jsonpath cannot evaluate its path on the body") + ". " + advice;
    }

    /** Any other parameter may be a header that an earlier step sets once its own sink answers. */
    private boolean canBeColumn(@Nullable String parameter) {
        return parameter != null
                && events.stream()
                        .map(Event::definition)
                        .anyMatch(table -> table == null
                                || table.columns().stream()
                                        .anyMatch(column -> RowMapper.namesMatch(column.name(), parameter)));
    }

    /** A path that reads a header or a variable, or is made from one, can fail because of a service's reply. */
    private boolean isJsonPathOnBody(@Nullable Expression expression) {
        String text = String.valueOf(expression);
        if (!text.startsWith("jsonpath[") || text.contains("${")) {
            return false;
        }
        BeanIntrospection beans = PluginHelper.getBeanIntrospection(exchange.getContext());
        return String.valueOf(beans.getOrElseProperty(expression, "source", "body", false))
                .equals("body");
    }

    private static boolean hasOnlyItsKey(Event event) {
        TableView view = event.view();
        return view != null && view.body().equals(view.key());
    }

    private String conversionAdvice(@Nullable Object body, Class<?> type) {
        if (body instanceof List) {
            return "It is a batch: ask for ChangeEvent[], " + SPLIT;
        } else if (type.isArray() || Collection.class.isAssignableFrom(type)) {
            return "It is a single event: ask for ChangeEvent[], which works with and without batches";
        } else if (withoutWholeRow() != null) {
            return filterAdvice();
        } else if (body instanceof String) {
            return "It is JSON text: ask for a ChangeEvent, or set outputFormat=map to get rows";
        }
        return RowMapper.canMake(type)
                ? "Turn off Jackson's type converter, or add camel-jackson"
                : "Ask for a record, or a class with setters and a constructor without parameters, or set outputFormat=json";
    }

    private String filterAdvice() {
        return "A " + withoutWholeRow()
                + " event has no whole row: send only READ, INSERT, UPDATE and DELETE to that step,"
                + " with a filter or a choice on the event's operation";
    }

    /** The operation of the first event that is not about one row. */
    private @Nullable Operation withoutWholeRow() {
        return events.stream()
                .filter(event -> event.row() == null || event.operation() == Operation.CASCADE)
                .map(Event::operation)
                .findFirst()
                .orElse(null);
    }

    /** The body of the exchange that failed, which inside a split is not the capture's exchange. */
    private @Nullable Object bodyAt(Throwable cause) {
        Exchange failed = null;
        if (cause instanceof CamelExchangeException checked) {
            failed = checked.getExchange();
        } else if (cause instanceof RuntimeExchangeException unchecked) {
            failed = unchecked.getExchange();
        } else if (cause instanceof ExpressionEvaluationException evaluation) {
            failed = evaluation.getExchange();
        }
        return (failed == null ? exchange : failed).getMessage().getBody();
    }

    @SuppressWarnings("ReferenceEquality") // An equal text could be a step's own.
    private boolean isAsSent(@Nullable Object body) {
        SentTexts sent = SentTexts.of(exchange);
        Event first = events.get(0);
        if (body == null) {
            boolean empty =
                    first.afterRow() == null && first.statement() == null && first.operation() != Operation.DELETE;
            return sent == null && events.size() == 1 && empty;
        }
        return JsonBodies.isBody(body) || body == first.statement() || (sent != null && sent.eventOf(body, 0) != null);
    }
}
