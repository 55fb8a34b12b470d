/** What the engine shows to operators. All of it is immutable, so any thread may keep it. */
@NullMarked
package io.heraldmq.engine.view;

import org.jspecify.annotations.NullMarked;
