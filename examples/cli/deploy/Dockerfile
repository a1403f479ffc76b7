# From the repository's root, after scripts/mysql-cdc --version has built the jar:
#   docker build -t mysql-cdc -f examples/cli/deploy/Dockerfile examples/cli/target
FROM eclipse-temurin:21-jre
COPY mysql-cdc.jar /opt/mysql-cdc/mysql-cdc.jar
USER 10001
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=70", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/mysql-cdc/mysql-cdc.jar"]
