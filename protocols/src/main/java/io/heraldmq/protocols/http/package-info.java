/** The HTTP port and its router. It knows nothing of the engine, and runs on threads of its own. */
@NullMarked
package io.heraldmq.protocols.http;

import org.jspecify.annotations.NullMarked;
