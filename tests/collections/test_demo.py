from pdqpp.collections.demo import ScipyReference


def test_the_demo_collection_is_consistent():
    demo = ScipyReference(600, 120)
    docs, queries = {doc.id: doc.text for doc in demo.documents()}, demo.queries()
    assert (len(docs), len(queries)) == (600, 120)
    for query_id, grades in demo.qrels().items():
        own = query_id.removeprefix("q:")
        assert grades.keys() <= docs.keys() and grades[own] == 2 and 1 in grades.values()
        assert not docs[own].startswith(queries[query_id]) and "See Also" not in docs[own]
