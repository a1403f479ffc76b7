package io.github.camelcdc.mysql.internal.sync.tables;

import static io.github.camelcdc.mysql.internal.sync.records.TableRecord.Rows.COMPLETE;
import static io.github.camelcdc.mysql.internal.sync.records.TableRecord.Rows.FOREIGN;
import static io.github.camelcdc.mysql.internal.sync.records.TableRecord.Rows.PARTIAL;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcdc.mysql.internal.sync.tables.TableNeeds.Copy;
import io.github.camelcdc.mysql.internal.sync.tables.TableNeeds.Known;
import io.github.camelcdc.mysql.internal.sync.tables.TableNeeds.Staging;
import io.github.camelcdc.mysql.model.OnExistingRows;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableNeedsTest {
    private static final TableNeeds USUAL = new TableNeeds(OnExistingRows.FAIL, true);
    private static final TableNeeds NO_DATA = new TableNeeds(OnExistingRows.FAIL, false);

    @Test
    void newTableIsCreatedAndOneThatIsThereIsAdopted() {
        assertThat(admit(USUAL, Known.NOTHING, false, Staging.NONE)).containsExactly(new TableStep.Create(FOREIGN));
        assertThat(admit(USUAL, Known.NOTHING, true, Staging.NONE)).containsExactly(new TableStep.Adopt(FOREIGN));
    }

    @Test
    void withoutACopyTheRowsThatAreThereCountAsComplete() {
        assertThat(admit(NO_DATA, Known.NOTHING, true, Staging.NONE)).containsExactly(new TableStep.Adopt(COMPLETE));
    }

    @Test
    void recordedTableThatIsGoneIsCreatedAndCopiedEvenWithoutCopies() {
        assertThat(admit(NO_DATA, Known.SAME_NAME, false, Staging.NONE))
                .containsExactly(new TableStep.Forget(), new TableStep.Create(FOREIGN));
    }

    @Test
    void rebuildThatWasCutShortGoesOnUnlessItsStagingTableIsGone() {
        assertThat(admit(USUAL, Known.SAME_NAME, true, Staging.PRESENT)).containsExactly(new TableStep.Keep());
        assertThat(admit(USUAL, Known.SAME_NAME, false, Staging.PRESENT)).isEmpty();
        assertThat(admit(USUAL, Known.SAME_NAME, true, Staging.LOST))
                .containsExactly(new TableStep.Keep(), new TableStep.CopyAgain());
    }

    @Test
    void newNameRenamesTheTableUnlessThatNameIsTaken() {
        assertThat(admit(USUAL, Known.OTHER_NAME, false, Staging.NONE))
                .containsExactly(new TableStep.Rename(List.of(new TableStep.Forget(), new TableStep.Create(FOREIGN))));
        assertThat(admit(USUAL, Known.OTHER_NAME, true, Staging.NONE))
                .containsExactly(new TableStep.Forget(), new TableStep.Adopt(FOREIGN));
    }

    @Test
    void changedDefinitionAltersOnlyATableThatHasItsRowsOrIsGettingThem() {
        assertThat(USUAL.onDefinition(COMPLETE, Staging.NONE, Copy.NONE, true)).isEmpty();
        assertThat(USUAL.onDefinition(COMPLETE, Staging.NONE, Copy.NONE, false)).containsExactly(new TableStep.Alter());
        assertThat(USUAL.onDefinition(PARTIAL, Staging.NONE, Copy.RUNNING, false))
                .containsExactly(new TableStep.Alter());
        assertThat(USUAL.onDefinition(PARTIAL, Staging.NONE, Copy.NONE, true))
                .containsExactly(new TableStep.CopyAgain());
        assertThat(USUAL.onDefinition(COMPLETE, Staging.NONE, Copy.SCHEDULED, false))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void completeTableIsNeverEmptiedForAnotherCopy(OnExistingRows option) {
        assertThat(new TableNeeds(option, true).onCopyStart(COMPLETE, true))
                .containsExactly(new TableStep.BeginRebuild());
    }

    @Test
    void rowsOfOthersAreDeletedOnlyIfTheUserAsksForIt() {
        assertThat(USUAL.onCopyStart(FOREIGN, true)).containsExactly(new TableStep.RefuseRows());
        assertThat(new TableNeeds(OnExistingRows.REPAIR, true).onCopyStart(FOREIGN, true))
                .containsExactly(new TableStep.BeginRebuild());
        assertThat(new TableNeeds(OnExistingRows.REPLACE, true).onCopyStart(FOREIGN, true))
                .containsExactly(
                        new TableStep.Empty(TableStep.Cause.REPLACED),
                        new TableStep.Reshape(),
                        new TableStep.Note(PARTIAL));
    }

    @Test
    void droppedSourceTableDropsOnlyATableThatIsOursAndThatNothingNeeds() {
        assertThat(USUAL.onRemoval(COMPLETE, true, () -> true, () -> true, () -> true))
                .containsExactly(new TableStep.Drop());
        assertThat(USUAL.onRemoval(COMPLETE, true, () -> false, () -> true, () -> true))
                .containsExactly(new TableStep.Empty(TableStep.Cause.DROPPED));
        assertThat(USUAL.onRemoval(COMPLETE, false, () -> true, () -> true, () -> true))
                .containsExactly(new TableStep.Empty(TableStep.Cause.DROPPED));
        assertThat(USUAL.onRemoval(FOREIGN, true, () -> true, () -> true, () -> true))
                .isEmpty();
    }

    private static List<TableStep> admit(TableNeeds needs, Known known, boolean exists, Staging staging) {
        return needs.onAdmission(known, exists, () -> staging, Copy.NONE, () -> true);
    }
}
