/// What a feed holds, whatever its format.
struct FeedDocument {
  let title: String?
  let posts: [Post]
}
