package taphound.driver;

import java.util.TreeMap;

/** The last trees, by their numbers. On a slow link the host names a target in a tree that is no longer the newest. */
final class Trees {
    private static final int MOST_TREES = 64;
    private static final int MOST_NODES = 40000;

    private final TreeMap<Integer, Tree> kept = new TreeMap<>();
    private int newest;
    private int nodes;

    /** Gives the tree's number. One with the last one's XML replaces it, since it may be of other views. */
    synchronized int add(Tree tree) {
        Tree last = kept.get(newest);
        if (last == null || !last.xml.equals(tree.xml)) {
            newest++;
            nodes += tree.nodes.size();
        }
        if (last != null) last.xml = null;
        kept.put(newest, tree);
        while (kept.size() > MOST_TREES || nodes > MOST_NODES) nodes -= kept.pollFirstEntry().getValue().nodes.size();
        return newest;
    }

    /** Null if it is no longer kept. */
    synchronized Tree get(int number) {
        return kept.get(number);
    }
}
