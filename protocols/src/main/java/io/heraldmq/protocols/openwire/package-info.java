/** Serves OpenWire clients. */
@NullMarked
package io.heraldmq.protocols.openwire;

import org.jspecify.annotations.NullMarked;
