import { configureStore, createSlice } from '@reduxjs/toolkit';
import { useState } from 'react';
import { Provider, useDispatch, useSelector } from 'react-redux';

import { Button, Out, Page } from '@/kit';

const counter = createSlice({
  name: 'counter',
  initialState: { value: 0, history: [] as string[] },
  reducers: {
    add(state) {
      state.value += 1;
      state.history.push('add');
    },
  },
});

const createStore = () => configureStore({ reducer: { counter: counter.reducer } });

function ReduxCounter() {
  const value = useSelector((state: { counter: { value: number } }) => state.counter.value);
  const dispatch = useDispatch();
  return (
    <Page>
      <Out name="count" value={value} />
      <Button testID="add" title="Add" onPress={() => dispatch(counter.actions.add())} />
    </Page>
  );
}

export default function ReduxTrap() {
  const [store] = useState(createStore);
  return (
    <Provider store={store}>
      <ReduxCounter />
    </Provider>
  );
}
