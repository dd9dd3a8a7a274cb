import SyncCache

/// A comment with its replies.
struct CommentTree {
  /// Anything deeper is shown at this depth. Browsers stop nesting at some point, and a phone has no
  /// room long before that.
  static let deepest = 24

  let comment: Comment
  private(set) var replies: [CommentTree] = []
  /// The number of comments in it, with itself.
  private(set) var size = 1

  /// Takes comments in display order, where each is followed by its replies.
  static func roots(of comments: [Comment]) -> [CommentTree] {
    var rest = comments[...]
    return trees(from: &rest, depth: 0)
  }

  private static func trees(from rest: inout ArraySlice<Comment>, depth: Int) -> [CommentTree] {
    var trees: [CommentTree] = []
    while let comment = rest.first, depth == 0 || comment.depth >= depth {
      rest.removeFirst()
      var tree = CommentTree(comment: comment)
      if depth < deepest { tree.replies = Self.trees(from: &rest, depth: depth + 1) }
      tree.size += tree.replies.reduce(0) { $0 + $1.size }
      trees.append(tree)
    }
    return trees
  }
}
