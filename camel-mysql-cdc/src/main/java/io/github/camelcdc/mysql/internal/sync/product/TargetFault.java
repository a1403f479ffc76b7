package io.github.camelcdc.mysql.internal.sync.product;

/** The kinds of failure that a target reports. Each says whether it is temporary, and how to fix it. */
public enum TargetFault {
    CONNECTION(true, "Check that the target is running and can be reached"),
    TLS(
            true,
            "The target does not offer the TLS that is asked for. Give it a certificate that this side trusts, or change the TLS"
                    + " properties in targetUrl"),
    CONTENTION(true, "Another session holds or wants the same rows; end its transaction"),
    READ_ONLY(true, "The target is read-only. Make it writable, or point targetUrl at the primary"),
    FULL(true, "The target is out of space. Free some, or raise its limit"),
    LOCK_SLOTS(
            true,
            "The target has no room for the locks of so many tables and indexes. Raise max_locks_per_transaction there, and restart it"),
    TRANSACTION_SIZE(
            true,
            "The transaction is larger than the target allows. Raise max_binlog_cache_size there or, in a cluster,"
                    + " group_replication_transaction_size_limit or wsrep_max_ws_size"),
    MEMORY(true, "The target is out of memory. Give it more"),
    DEPENDED_ON(
            true,
            "Remove that cause, or drop the object and create it again afterwards. The capture waits, and then goes on by itself"),
    LOGIN(false, "Check targetUsername and targetPassword, and the database in targetUrl"),
    GRANT(false, "Grant the target's account what it lacks; docs/targets.md lists the grants"),
    MISSING(
            false,
            "The table or column is not on the target. Put it back, or have the table copied again with action=snapshot"),
    DUPLICATE(
            false,
            "Another row of the target holds that unique value. Drop a unique index that the source lacks, or fix the table with action=repair"),
    VALUE(
            false,
            "The value does not fit the target's table. Correct the row on the source, alter the table on the target, or list the column in excludeColumns"),
    PACKET(false, "Raise max_allowed_packet on the target"),
    NAMED_LOCKS(
            false,
            "The capture marks its sessions with GET_LOCK. Connect to one node of the cluster, and allow that function there:"
                    + " on Percona XtraDB Cluster with pxc_strict_mode=PERMISSIVE, and on Galera by upgrading MariaDB"),
    REPLICA_IDENTITY(
            false,
            "A publication covers the table. Give it a replica identity, as with ALTER TABLE ... REPLICA IDENTITY FULL"),
    OTHER(false, "Fix that on the target");

    public final boolean temporary;

    public final String fix;

    TargetFault(boolean temporary, String fix) {
        this.temporary = temporary;
        this.fix = fix;
    }

    /** Whether a smaller transaction may succeed. */
    public boolean isOfSize() {
        return this == LOCK_SLOTS || this == TRANSACTION_SIZE || this == MEMORY;
    }

    /** Whether the fix may take effect only in new sessions, as a new max_allowed_packet or a global grant does. */
    public boolean needsNewSession() {
        return this == PACKET || this == GRANT;
    }
}
