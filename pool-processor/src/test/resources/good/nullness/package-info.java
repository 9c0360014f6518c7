@NullMarked
package nullness;

import org.jspecify.annotations.NullMarked;
