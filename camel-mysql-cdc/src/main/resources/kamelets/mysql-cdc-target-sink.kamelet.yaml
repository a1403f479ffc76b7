apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: mysql-cdc-target-sink
  labels:
    camel.apache.org/kamelet.type: sink
  annotations:
    camel.apache.org/provider: camel-mysql-cdc
    camel.apache.org/kamelet.group: MySQL
spec:
  definition:
    title: MySQL CDC Target Sink
    description: Writes the events of mysql-cdc-source to the MySQL, MariaDB or PostgreSQL database that it names as its target.
    type: object
    required: [name]
    properties:
      name:
        title: Name
        description: The name of the capture, as in mysql-cdc-source.
        type: string
      action:
        title: Action
        description: Leave it at apply to keep the target. In a route of its own, it can run another action on the capture.
        type: string
        enum: [status, snapshot, refresh, skip, apply, verify, repair, cutover]
        default: apply
      acceptLosses:
        title: Accept Losses
        description: With cutover, the losses to accept, as a list.
        type: string
      waitForReadOnly:
        title: Wait For Read Only
        description: With cutover, prepare while the application runs, and hand over once the source is read-only.
        type: boolean
      scheme:
        title: Scheme
        description: The component's name. Leave it as it is.
        type: string
        default: mysql-cdc
  dependencies:
    - camel:kamelet
    - mvn:io.github.camelcdc:camel-mysql-cdc:0.1.0-SNAPSHOT
    - mvn:org.postgresql:postgresql:42.7.15
  template:
    from:
      uri: kamelet:source
      steps:
        - to:
            # Camel K 2.10 refuses a scheme outside its own catalogue, unless it is a placeholder.
            uri: "{{scheme}}:{{name}}"
            parameters:
              action: "{{action}}"
              acceptLosses: "{{?acceptLosses}}"
              waitForReadOnly: "{{?waitForReadOnly}}"
