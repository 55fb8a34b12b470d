/** What the protocols that speak text have in common: their sockets, and bodies as text. */
@NullMarked
package io.heraldmq.protocols.text;

import org.jspecify.annotations.NullMarked;
