"""What Java, Kotlin and C# share: classes in namespaces, declared types, and overloads."""
