package io.github.camelcdc.mysql.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.model.CaptureStatus;
import io.github.camelcdc.mysql.testing.CaptureTestBase;
import io.github.camelcdc.mysql.testing.Shape;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which tables the status lists as copied. */
class CopyStatusTest extends CaptureTestBase {

    @Test
    void tablesThatAreGoneLeaveTheStatus() throws Exception {
        create(Shape.TEXT, 3);
        create(Shape.INTEGER, 3);
        sql("CREATE TABLE scratch (id INT PRIMARY KEY)");
        capture.start().catchUp();
        assertThat(listed()).containsExactly("by_integer", "by_text", "scratch");

        sql("DROP TABLE scratch", "RENAME TABLE by_integer TO renamed", "UPDATE by_text SET n = 1");
        capture.catchUp();

        assertThat(listed()).containsExactly("by_text", "renamed");
    }

    private List<String> listed() {
        return capture.status().tables().stream()
                .map(CaptureStatus.TableProgress::table)
                .toList();
    }
}
