/** The broker as MBeans with ActiveMQ's names, made from snapshots when someone asks. */
@NullMarked
package io.heraldmq.admin.jmx;

import org.jspecify.annotations.NullMarked;
