package io.github.camelcdc.mysql;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.camelcdc.mysql.internal.capture.delivery.EventSink;
import io.github.camelcdc.mysql.internal.capture.delivery.Receipt;
import io.github.camelcdc.mysql.internal.capture.ledger.CommitSide;
import io.github.camelcdc.mysql.internal.capture.ledger.Ledger;
import io.github.camelcdc.mysql.internal.capture.ledger.StreamSide;
import io.github.camelcdc.mysql.internal.capture.ledger.WorkerSide;
import io.github.camelcdc.mysql.internal.schema.LoggedStatement;
import io.github.camelcdc.mysql.internal.schema.Schema;
import io.github.camelcdc.mysql.internal.schema.tracker.SchemaTracker;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String BASE = "io.github.camelcdc.mysql";
    private static final String LEDGER = BASE + ".internal.capture.ledger";

    /** From the top down. A package imports only from those after it, as docs/architecture.md lists them. */
    private static final List<String> ORDER = Stream.of(
                    "",
                    ".internal.monitoring",
                    ".internal.inspect",
                    ".internal.split",
                    ".internal.cutover",
                    ".internal.verify",
                    ".internal.sync",
                    ".internal.sync.mysql",
                    ".internal.sync.mysql.handover",
                    ".internal.sync.mysql.objects",
                    ".internal.sync.mysql.watch",
                    ".internal.sync.mysql.ddl",
                    ".internal.sync.mysql.types",
                    ".internal.sync.postgres",
                    ".internal.sync.postgres.handover",
                    ".internal.sync.postgres.ddl",
                    ".internal.sync.postgres.expression",
                    ".internal.sync.postgres.types",
                    ".internal.sync.tables",
                    ".internal.sync.write",
                    ".internal.sync.records",
                    ".internal.sync.connection",
                    ".internal.sync.product",
                    ".internal.sync.layout",
                    ".internal.capture",
                    ".internal.capture.stream",
                    ".internal.capture.copy",
                    ".internal.capture.delivery",
                    ".internal.capture.ledger",
                    ".internal.read",
                    ".internal.event",
                    ".internal.filter",
                    ".internal.checkpoint",
                    ".internal.snapshot",
                    ".internal.binlog",
                    ".internal.binlog.wire",
                    ".internal.binlog.position",
                    ".internal.key",
                    ".internal.value",
                    ".internal.schema.tracker",
                    ".internal.schema",
                    ".internal.schema.ddl",
                    ".internal.source",
                    ".internal.protocol",
                    ".internal.table",
                    ".internal",
                    ".model",
                    ".internal.mapping")
            .map(name -> BASE + name)
            .toList();

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(new ImportOption.DoNotIncludeJars())
            .importPackages(BASE);

    @Test
    void everyPackageHasItsPlaceInTheOrder() {
        assertThat(CLASSES.stream().map(JavaClass::getPackageName).distinct())
                .containsExactlyInAnyOrderElementsOf(ORDER);
    }

    @Test
    void packagesImportOnlyFromThoseBelowThem() {
        for (int place = 1; place < ORDER.size(); place++) {
            noClasses()
                    .that()
                    .resideInAPackage(ORDER.get(place))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ORDER.subList(0, place).toArray(String[]::new))
                    .check(CLASSES);
        }
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching(BASE + ".(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void onlyTheBasePackageAndMonitoringKnowCamel() {
        noClasses()
                .that()
                .resideOutsideOfPackages(BASE, BASE + ".internal.monitoring")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.camel..")
                .check(CLASSES);
    }

    @Test
    void captureKnowsOnlyADestination() {
        noClasses()
                .that()
                .resideInAnyPackage(BASE + ".internal.capture..", BASE + ".internal.read")
                .should()
                .haveSimpleNameContaining("Target")
                .check(CLASSES);
    }

    @Test
    void verifierAndCutoverDoNotImportTheCapture() {
        noClasses()
                .that()
                .resideInAnyPackage(BASE + ".internal.verify", BASE + ".internal.cutover")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(BASE + ".internal.capture..")
                .check(CLASSES);
    }

    @Test
    void productIsChosenInOnePlace() {
        for (String product : List.of(BASE + ".internal.sync.mysql..", BASE + ".internal.sync.postgres..")) {
            noClasses()
                    .that()
                    .resideOutsideOfPackage(product)
                    .and()
                    .doNotHaveSimpleName("Products")
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(product)
                    .check(CLASSES);
        }
    }

    @Test
    void onlyTheWiringSeesTheWholeLedger() {
        noClasses()
                .that()
                .resideOutsideOfPackage(LEDGER)
                .and()
                .doNotHaveSimpleName("SessionAssembly")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Ledger.class)
                .check(CLASSES);
    }

    @Test
    void destinationCannotMoveTheStreamOrTheWorkers() {
        noClasses()
                .that()
                .resideInAPackage(BASE + ".internal.sync..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(StreamSide.class, WorkerSide.class)
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage(BASE + ".internal.sync.*")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(CommitSide.class)
                .check(CLASSES);
    }

    @Test
    void verifierHasNoInterpreterOfItsOwn() {
        noClasses()
                .that()
                .resideInAPackage(BASE + ".internal.verify")
                .should()
                .callMethod(SchemaTracker.class, "apply", Schema.class, LoggedStatement.class)
                .check(CLASSES);
    }

    @Test
    void ledgerHasNoThreadAndDoesNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAPackage(LEDGER)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.io..",
                        "java.nio..",
                        "java.net..",
                        "java.sql..",
                        "java.util.concurrent..",
                        "org.slf4j..",
                        BASE + ".internal",
                        BASE + ".internal.source",
                        BASE + ".internal.binlog")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(Thread.class)
                .check(CLASSES);
    }

    @Test
    void ledgersLockIsPrivate() {
        noMethods()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage(LEDGER)
                .should()
                .haveModifier(JavaModifier.SYNCHRONIZED)
                .check(CLASSES);
    }

    @Test
    void onlyTheRetryingSinkCallsTheRoute() {
        noClasses()
                .that()
                .doNotHaveSimpleName("RetryingSink")
                .should()
                .callMethod(EventSink.class, "process", List.class, boolean.class, Receipt.class)
                .check(CLASSES);
    }
}
